import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { toSrgb } from "../../src/core/colour.ts";
import { mean } from "../../src/core/math/scalar.ts";
import { buildDrawRequest } from "../../src/render/browser/draw-request.ts";
import { INSTANCE } from "../../src/render/request.ts";
import { createToneMapper } from "../../src/scene/look/tone.ts";
import { draw, pixelAt } from "../support/drawing.ts";
import { cardsGlb, greyHdr } from "../support/files/props.ts";
import { expose, plannerOf, sumOf } from "../support/film.ts";
import { PLAIN_CAST } from "../support/rehearsal.ts";
import { scratch, write } from "../support/workspace.ts";

const LEVEL = { position: [0, 2, 8], target: [0, 2, 0], focalLength: 36 };
/** 16 pixels to the metre on the ground, with -Z at the top. */
const ABOVE = { position: [0, 8, 0], target: [0, 0, 0], focalLength: 36 };
const WHITE_GROUND = { ground: { color: "#ffffff", paved: false }, haze: 0 };
const DARK = { ...WHITE_GROUND, sun: { intensity: 0 }, sky: { intensity: 0 } };
const characters = { it: { ...PLAIN_CAST, seed: 2, height: 1.8 } };
const standing = (...points) => ({ cast: "it", place: { points } });
const near = (value, share) => expect.toSatisfy((own) => Math.abs(own / value - 1) < share, `${value}`);

test.each(["preview", "final"])("at %s, a grey card under a white environment returns its albedo", async (quality) => {
  const files = { "white.hdr": greyHdr(() => 1), "card.glb": cardsGlb({ at: [0, 2, 0], size: [2, 2] }) };
  const shot = { camera: LEVEL, look: { environment: "white.hdr", exposure: 3 }, set: { file: "card.glb" } };
  const { at } = await expose(shot, { files, quality, channels: ["albedo"] });
  for (const name of ["R", "G", "B", "albedo.G"]) expect(at(name, 64, 36)).toEqual(near(0.18, 0.02));
  expect(at("G", 5, 5)).toEqual(near(1, 0.01));
});

test("an environment's sun keeps its light, casts shadows, and turns with the picture", async () => {
  // One texel, which lies towards +X and 43.6 degrees up.
  const files = { "sun.hdr": greyHdr((column, row) => (column === 96 && row === 16 ? 2048 : 0)) };
  const elevation = Math.PI / 2 - (16.5 * Math.PI) / 64;
  const light = (2048 * (Math.PI / 64) ** 2 * Math.cos(elevation) * Math.sin(elevation)) / Math.PI;
  for (const [rotation, [x, y]] of [
    [0, [-16, 0]],
    [90, [0, 16]],
  ]) {
    const look = { ...WHITE_GROUND, environment: { file: "sun.hdr", rotation } };
    const { at } = await expose(
      { camera: ABOVE, look, characters, crowds: { a: standing([0, 0]) } },
      { files, proxy: true, quality: "preview" },
    );
    expect(at("G", 64 - x, 36 - y)).toEqual(near(light, 0.02));
    expect(at("G", 64 + x, 36 + y)).toBeLessThan(0.02 * light);
  }
});

test("lamps fall off with the square of distance, within their cones, and cast shadows", async () => {
  const shot = (light) => ({
    camera: ABOVE,
    look: { ...DARK, lights: [light] },
    characters,
    crowds: { a: standing([1, 0]) },
  });
  const point = await expose(shot({ position: [-1, 3, 0], intensity: 9 }), { proxy: true });
  expect(point.at("G", 48, 36)).toEqual(near(1.35, 0.01));
  expect(point.at("G", 0, 36)).toEqual(near(1.35 / 2 ** 1.5, 0.03));
  expect([point.at("G", 104, 36), point.at("G", 104, 2) > 0.1]).toEqual([0, true]);
  const spot = await expose(shot({ position: [-1, 3, 0], target: [-1, 0, 0], angle: 100, softness: 0 }), {
    proxy: true,
    quality: "preview",
  });
  expect(spot.at("G", 48, 36)).toEqual(near(1.35, 0.01));
  expect([spot.at("G", 95, 36), spot.at("G", 95, 16) > 0.1, spot.at("G", 110, 5)]).toEqual([0, true, 0]);
});

test.each([2, 30, 500])("from %i m, a shadow is sharp at its foot and soft at its head", async (metres) => {
  const camera = { position: [0, metres, 0], target: [0, 0, 0], focalLength: 6 * metres, sensor: 12 };
  const look = { ...WHITE_GROUND, sun: { azimuth: 180, elevation: 45, size: 8 } };
  const files = { "wall.glb": cardsGlb({ at: [-2, 0.6, -0.5], size: [4, 1.2] }) };
  const { at } = await expose({ camera, look, set: { file: "wall.glb" } }, { files, channels: ["shadow"] });
  const penumbraAt = (z) =>
    sumOf(
      Array.from({ length: 40 }, (_, i) => at("shadow.Y", 44 + i, 36 + 64 * z)).map((shade) =>
        Number(shade > 0.1 && shade < 0.9),
      ),
    );
  expect(at("shadow.Y", 40, 36 - 64 * 0.46)).toBeGreaterThan(0.95);
  expect(penumbraAt(-0.44)).toBeLessThanOrEqual(2);
  // 1.27 m from its blocker, an 8 degree sun's penumbra is 11.4 pixels wide, and 69% of that is between a tenth and nine.
  expect(Math.abs(penumbraAt(0.4) - 7.8)).toBeLessThan(2.5);
});

test("feet darken the ground beside them, and a roof hides the sky", async () => {
  const files = { "roof.glb": cardsGlb({ at: [-4, 2.5, 0], size: [5, 8], flat: true }) };
  const set = { files: [{ file: "roof.glb", roles: ["shadow"] }] };
  const shot = { camera: ABOVE, look: { sun: { intensity: 0 } }, set, characters, crowds: { a: standing([2, 0]) } };
  const { at } = await expose(shot, { files, channels: ["occlusion"], proxy: true });
  const [underRoof, beside, open] = [2, 92, 78].map((x) => mean([35, 36].map((y) => at("occlusion.Y", x, y))));
  expect(underRoof).toBeGreaterThan(0.3);
  expect(beside).toBeGreaterThan(open + 0.05);
});

test("asking for more channels changes no colour", async () => {
  const shot = { camera: LEVEL, characters, crowds: { a: standing([0, 2], [0.5, 1.6]) } };
  const options = { quality: "preview", proxy: true };
  const plain = await expose(shot, options);
  const full = await expose(shot, { ...options, channels: ["occlusion", "shadow"] });
  expect(Math.max(...full["occlusion.Y"])).toBeGreaterThan(0.1);
  expect(Math.max(...plain.G.map((value, i) => Math.abs(value - full.G[i])))).toBeLessThan(1e-3);
});

describe("over a plate", () => {
  const look = { sun: { azimuth: 90, elevation: 45 }, occlusion: 0 };
  const options = { transparent: true, proxy: true, quality: "preview" };

  test("a caught shadow, laid over the bare ground, gives the shadowed ground", async () => {
    const shot = { camera: ABOVE, look: { ...look, ...WHITE_GROUND }, characters, crowds: { a: standing([0, 0]) } };
    const element = await expose(shot, options);
    const whole = await expose(shot, { ...options, transparent: false });
    expect([element.at("A", 100, 36), element.at("G", 48, 36), element.at("A", 64, 36)]).toEqual([0, 0, 1]);
    expect((1 - element.at("A", 48, 36)) * whole.at("G", 100, 36)).toEqual(near(whole.at("G", 48, 36), 0.03));
  });

  test("a holdout hides people, and catches their shadows but not its own", async () => {
    const files = {
      "set.glb": cardsGlb({ at: [-1, 0.2, 0], size: [1, 3], flat: true }, { at: [2, 3, 0], size: [1, 1], flat: true }),
    };
    const shot = (roles) => ({
      camera: ABOVE,
      look,
      characters,
      set: { files: [{ file: "set.glb", roles }] },
      crowds: { a: standing([0, 0], [2.7, 0]) },
    });
    const cut = await expose(shot(["holdout"]), { ...options, files });
    expect([cut.at("A", 48, 36), cut.at("A", 119, 36), cut.at("Z", 119, 36)]).toEqual([0, 0, 0]);
    files["set.glb"] = cardsGlb(
      { at: [-1, 0.2, 0], size: [1, 3], flat: true },
      { at: [0, 3, -1.3], size: [0.5, 0.5], flat: true },
    );
    const caught = await expose(shot(["holdout", "shadow"]), { ...options, files });
    expect(caught.at("A", 48, 36)).toBeGreaterThan(0.5);
    expect(caught.at("A", 16, 15)).toBe(0);
  });

  test.each(["preview", "final"])(
    "at %s, layers' shadows add up to the whole's where they overlap",
    async (quality) => {
      const crowds = { sunward: standing([0.7, 0]), shaded: standing([0, 0.1]) };
      const shot = { camera: ABOVE, look: { sun: { azimuth: 90, elevation: 30 } }, characters, crowds };
      const [whole, sunward, shaded] = await Promise.all(
        [undefined, ["sunward"], ["shaded"]].map((own) =>
          expose(shot, { ...options, quality, output: { crowds: own } }),
        ),
      );
      // Either person alone would shadow this point.
      expect(whole.at("A", 48, 37)).toBeGreaterThan(0.5);
      expect(sunward.at("A", 48, 37) + shaded.at("A", 48, 37)).toEqual(near(whole.at("A", 48, 37), 0.03));
      expect(sumOf(sunward.A) + sumOf(shaded.A)).toEqual(near(sumOf(whole.A), 0.03));
    },
  );

  test("layers hold each other out, so they add up to the whole", async () => {
    const crowds = { front: standing([0, 1]), back: standing([0.2, 0]) };
    const shot = {
      camera: { ...LEVEL, target: [0, 1, 0] },
      look: { catch: 0, sun: { azimuth: 350, elevation: 20 } },
      characters,
      crowds,
    };
    const [whole, front, back] = await Promise.all(
      [undefined, ["front"], ["back"]].map((own) => expose(shot, { ...options, output: { crowds: own } })),
    );
    expect(sumOf(back.A)).toBeGreaterThan(20);
    for (const name of "RA")
      expect(Math.max(...whole[name].map((value, i) => Math.abs(value - front[name][i] - back[name][i])))).toBeLessThan(
        2e-3,
      );
  });
});

test("a proxy is a box as tall as its agent, for which the page gets no recipe and no clip", async () => {
  const shot = { camera: LEVEL, look: { catch: 0 }, characters, crowds: { a: standing([0, 0]) } };
  const planner = await plannerOf(shot, { proxy: true });
  const pageState = { recipes: new Map(), assets: new Map(), sources: { images: {}, own: {} } };
  const { request } = buildDrawRequest(pageState, planner, await planner.plan(1001), [0, 1, 2, 3]);
  expect([request.passes[0].agents.length, request.newRecipes, pageState.assets.size]).toEqual([INSTANCE.size, [], 0]);
  const { at } = await expose(shot, { proxy: true, transparent: true, quality: "preview" });
  expect(sumOf(Array.from({ length: 72 }, (_, y) => at("A", 64, y))) / 16).toEqual(near(1.8, 0.04));
});

test("a look changes the materials of one crowd's part, or of a tag, and nothing else", async () => {
  const materials = [
    { crowd: "a", part: "top", color: "#ff0000" },
    { tag: "denim", color: "#00ff00", tint: "#bcbcbc", metal: 1 },
  ];
  const shot = {
    camera: { position: [0, 1, 3.5], target: [0, 1, 0] },
    characters,
    crowds: { a: standing([-0.5, 0]), b: standing([0.5, 0]) },
  };
  const options = { channels: ["albedo"], quality: "preview" };
  const before = await expose(shot, options);
  const after = await expose({ ...shot, look: { materials } }, options);
  const albedo = ({ at }, x, y) => [..."RGB"].map((k) => at(`albedo.${k}`, x, y));
  expect(albedo(after, 46, 26)).toEqual([near(1, 0.3), 0, 0]);
  expect(albedo(after, 82, 26)).toEqual(albedo(before, 82, 26));
  for (const x of [43, 85])
    expect(albedo(after, x, 46)).toEqual([expect.closeTo(0, 1), near(0.5, 0.4), expect.closeTo(0, 1)]);
  expect(albedo(after, 46, 12)).toEqual(albedo(before, 46, 12));
});

test.each(["preview", "final"])("at %s a material's colour leaves lettering as it is", async (quality) => {
  const decals = { top: { chest: { text: "HH", color: "#00ff00" } } };
  const shot = {
    frames: "1001",
    resolution: "128x72",
    camera: { position: [0, 1.3, 0.8], target: [0, 1.3, 0] },
    characters: { it: { ...characters.it, decals } },
    crowds: { a: { ...standing([0, 0]), face: 0 } },
    look: { materials: [{ part: "top", color: "#ff0000" }] },
  };
  const picture = await (await draw(shot, { quality })).picture();
  const pixels = Array.from({ length: 128 * 72 }, (_, at) => pixelAt(picture, at % 128, Math.floor(at / 128)));
  const countOf = (own, other) => pixels.filter((pixel) => pixel[own] > 60 && pixel[own] > 3 * pixel[other]).length;
  expect(countOf(0, 1)).toBeGreaterThan(300);
  expect(countOf(1, 0)).toBeGreaterThan(15);
});

test.each(["preview", "final"])(
  "at %s a set shows its textures, and a PNG is the linear light, exposed and toned",
  async (quality) => {
    const folder = scratch();
    const quarters = Uint8Array.of(255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 0);
    const png = await sharp(quarters, { raw: { width: 2, height: 2, channels: 4 } })
      .resize(32, 32, { kernel: "nearest" })
      .png()
      .toBuffer();
    const card = { at: [0, 3, 0], size: [2, 2], color: [0.8, 0.8, 0.8], unlit: true };
    write(
      folder,
      "card.glb",
      await cardsGlb({ ...card, png, mask: true }, { ...card, at: [0, 3, -0.01], color: [0.1, 0.2, 0.3] }),
    );
    const look = { exposure: 1, tone: "film", haze: 0 };
    const shot = { frames: "1001", resolution: "128x72", camera: LEVEL, look, set: { file: "card.glb" } };
    const picture = await (await draw(shot, { folder, quality })).picture();
    for (const [x, y, ...light] of [
      [56, 12, 0.8, 0, 0],
      [72, 12, 0, 0.8, 0],
      [56, 28, 0, 0, 0.8],
      [72, 28, 0.1, 0.2, 0.3],
    ]) {
      createToneMapper(look)(light, 0);
      for (const k of [0, 1, 2]) expect(Math.abs(pixelAt(picture, x, y)[k] - 255 * toSrgb(light[k]))).toBeLessThan(2);
    }
  },
);

test.each([
  [{ lights: Array(5).fill({ position: [0, 3, 0] }) }, /shot.yaml:\d+:\d+ The lights need 30 shadow maps/],
  [{ lights: [{ position: [0, 3, 0], target: [0, 3, 0] }] }, /target is its own position/],
  [{ environment: "missing.hdr" }, /missing.hdr does not exist/],
  [{ environment: "square.hdr" }, /square.hdr.* is 16x16.*latitude-longitude/],
  [{ materials: [{ crowd: "nobody", color: "#ffffff" }] }, /No crowd is called "nobody"/],
])("a look that cannot be drawn is refused: %#", async (look, message) => {
  await expect(plannerOf({ look }, { files: { "square.hdr": greyHdr(() => 1, 16, 16) } })).rejects.toThrow(message);
});
