import sharp from "sharp";
import { expect, test } from "vitest";
import { MASK_NAMES, WRINKLE_SIZE } from "../../../src/character/face/face-types.ts";
import { loadWrinkles, wrinklesKey } from "../../../src/character/face/store.ts";
import { wrinklePictures } from "../../../src/character/face/templates.ts";
import { maskAt } from "../../../src/character/face/wrinkling.ts";
import { upTo } from "../../../src/core/math/scalar.ts";
import { hashBytes } from "../../../src/core/storage/hash.ts";
import { bothSides, EXPRESSIONS } from "../../../src/rig/face/expressions.ts";
import { meshOf } from "../../support/people.ts";
import { table, wearing } from "./faces.ts";

const wrinkles = await loadWrinkles(wrinklesKey(), {});
const nameOf = ({ mask, side }) => `${["right ", "", "left "][side + 1]}${mask}`;

/** For each vertex of the head: the depth of its wrinkles, its place, and each region's mask there. */
function headOf(mesh, mix) {
  const { colours, uvs } = wearing(mesh, mix, { wrinkles, strength: 1 });
  return upTo(mesh.face.head.vertexCount).map((vertex) => ({
    depth: colours[vertex * 4 + 3],
    x: mesh.positions[vertex * 3],
    masks: table.regions.map((region) =>
      maskAt(wrinkles, region, uvs[vertex * 2] / 65535, uvs[vertex * 2 + 1] / 65535),
    ),
  }));
}

/** The regions in whose middles there are wrinkles. */
function wrinkled(head) {
  const alone = ({ masks }, i) => masks[i] > 0.8 && masks.every((other, k) => k === i || other === 0);
  return table.regions.filter((_, i) => head.some((vertex) => alone(vertex, i) && vertex.depth > 0)).map(nameOf);
}
const total = (head) => head.reduce((sum, { depth }) => sum + depth, 0);

test("five stored masks make nine, each on its own side of the mesh's midline", async () => {
  const head = headOf(await meshOf({}), {});
  expect([MASK_NAMES.length, table.regions.length]).toEqual([5, 9]);
  for (const [i, region] of table.regions.entries()) {
    const across = head.filter(({ masks }) => masks[i] > 0.6).map(({ x }) => x);
    expect(across.length, nameOf(region)).toBeGreaterThan(10);
    if (region.side === 0) expect(Math.max(...across) + Math.min(...across)).toBeCloseTo(0, 3);
    else expect(Math.min(...across.map((x) => x * region.side)), nameOf(region)).toBeGreaterThan(0);
  }
});

test.each([0, 1, 2, 3])("raising the left brow wrinkles nothing outside its own mask, at level %d", async (level) => {
  const head = headOf(await meshOf({ age: 24 }, level), { browInnerUpLeft: 1, browOuterUpLeft: 1 });
  const own = table.regions.findIndex((region) => nameOf(region) === "left forehead");
  expect(total(head)).toBeGreaterThan(100);
  expect(head.filter(({ depth, masks }) => depth > 0 && masks[own] === 0)).toEqual([]);
});

test("each region is driven by its own part of the face", async () => {
  const mesh = await meshOf({ age: 24 });
  const regionsOf = (mix) => wrinkled(headOf(mesh, mix));
  expect(total(headOf(mesh, {}))).toBe(0);
  expect(total(headOf(mesh, bothSides({ blink: 1 })))).toBe(0);
  expect(regionsOf({ browDownRight: 1 })).toEqual(["brows"]);
  expect(regionsOf({ squintRight: 1 })).toEqual(["right eyes"]);
  expect(regionsOf({ smileLeft: 1 })).toContain("left mouth");
  expect(regionsOf({ smileLeft: 1 })).not.toContain("right mouth");
  expect(regionsOf(EXPRESSIONS.disgust)).toEqual(expect.arrayContaining(["left nose", "right nose"]));
});

test("age deepens wrinkles, and leaves some at rest", async () => {
  const [child, young, middle, old] = await Promise.all([8, 25, 55, 80].map((age) => meshOf({ age })));
  const moving = [child, young, middle, old].map((mesh) => total(headOf(mesh, EXPRESSIONS.surprise)));
  const resting = [young, middle, old].map((mesh) => total(headOf(mesh, {})));
  for (const depths of [moving, resting]) expect(depths.slice(1).every((depth, i) => depth > depths[i])).toBe(true);
  expect(resting[2]).toBeLessThan(moving[3]);
});

const assetOf = (name, content) => ({ name, content, hash: hashBytes(content) });

function withOwn(map, masks = {}) {
  const images = Object.fromEntries(
    [map, ...Object.values(masks)].flatMap((each) => (each ? [[each.hash, each]] : [])),
  );
  return loadWrinkles(wrinklesKey(map, masks), images);
}

const templates = await wrinklePictures();
const gapOf = (a, b) => a.reduce((most, value, at) => Math.max(most, Math.abs(value - b[at])), 0);

test.each([
  ["as they are", (picture) => picture.png()],
  ["with alpha", (picture) => picture.ensureAlpha().png()],
  ["in 16 bits", (picture) => picture.toColourspace("rgb16").png()],
  ["as TIFF", (picture) => picture.tiff({ compression: "lzw" })],
])("the templates, saved %s, give our own wrinkles back", async (_, save) => {
  const [map, nose] = await Promise.all(
    ["map", "nose"].map(async (name) => assetOf(name, await save(sharp(templates[name])).toBuffer())),
  );
  const own = await withOwn(map, { nose });
  expect(own.map.length).toBe(4 * WRINKLE_SIZE ** 2);
  expect([gapOf(own.map, wrinkles.map), gapOf(own.masks.nose, wrinkles.masks.nose)]).toEqual([0, 0]);
});

test("a picture that will not do is refused by name", async () => {
  const flipped = assetOf("eyes.png", await sharp(templates.eyes).flop().toBuffer());
  await expect(withOwn(assetOf("cut.png", templates.map.subarray(0, 3000)))).rejects.toThrow(
    /cut\.png.*cannot be read/s,
  );
  await expect(withOwn(assetOf("bump.png", templates.nose))).rejects.toThrow(/bump\.png.*not a tangent-space/s);
  await expect(withOwn(undefined, { eyes: flipped })).rejects.toThrow(/eyes\.png.*only on the right/s);
});
