// The page can share a crowd's drawing with WebGL in several ways. They must all give one picture.

import { Matrix4 } from "three";
import { afterAll, expect, test, vi } from "vitest";
import { upTo } from "../../src/core/math/scalar.ts";
import { BrowserPool } from "../../src/render/browser/browser-pool.ts";
import { emptyPageState, loadAsset } from "../../src/render/browser/draw-request.ts";
import { Kernels } from "../../src/render/page/kernels.ts";
import { CpuSkinner } from "../../src/render/page/skinning/cpu-skinner.ts";
import { VERTEX_WORDS } from "../../src/render/page/skinning/skinner.ts";
import { tileRectangle } from "../../src/render/plan/tiles.ts";
import { boxMesh, packBox } from "../../src/render/proxy.ts";
import { cardsGlb } from "../support/files/props.ts";
import { plannerOf, sharedBrowserPool } from "../support/film.ts";
import { PLAIN_CAST } from "../support/rehearsal.ts";
import { bytesOf, compared, square } from "../support/sampling.ts";

const plain = new BrowserPool({ method: { rasterisesFar: false, cullsOccluded: false } });
const inShader = new BrowserPool({ method: { skinning: "shader" } });
afterAll(() => Promise.all([plain.close(), inShader.close()]));

const SHOT = {
  resolution: "320x192",
  camera: { position: [0, 1.7, 5.6], target: [0, 1, -4] },
  look: { sun: { azimuth: 60, elevation: 40 }, materials: [{ crowd: "near", part: "bottom", tint: "#ff8080" }] },
  set: { files: [{ file: "wall.glb", roles: ["visible", "shadow"] }] },
  characters: {
    extra: { ...PLAIN_CAST, topPattern: "broad-hoops", topTrim: "#ffffff", decals: { top: { chest: { text: "8" } } } },
  },
  crowds: {
    near: {
      cast: "extra",
      place: {
        points: [
          [0.3, 4.2],
          [-0.5, 3.3],
          [0.9, 1],
        ],
      },
    },
    far: { cast: "extra", place: { area: square(4, -4), count: 40 }, move: { heading: 20, avoid: false } },
  },
};
const files = { "wall.glb": cardsGlb({ at: [-2, 0.5, -3], size: [2, 1] }) };
const planner = (options = {}, shot = SHOT) => plannerOf(shot, { files, ...options });

test("our rasteriser draws far people, their shadows and their place behind a set as WebGL does", async () => {
  const own = await planner();
  const ours = await bytesOf(sharedBrowserPool, own);
  const theirs = await bytesOf(plain, own);
  const nobody = await bytesOf(plain, await planner({}, { ...SHOT, crowds: { near: SHOT.crowds.near } }));
  const { bias, distance } = compared(ours, theirs);
  expect(distance).toBeGreaterThan(0);
  expect(distance).toBeLessThan(0.1 * compared(nobody, theirs).distance);
  expect(Math.abs(bias)).toBeLessThan(0.3);
});

test("nobody shows through someone who is fading from our rasteriser to WebGL", async () => {
  const dressed = (topColor) => ({ ...PLAIN_CAST, topColor, topPattern: "plain" });
  // A pixel is 8 mm across at 30 m, so these three have 1, 3 and all of each pixel's samples at the coarser level.
  const at = (cast, metres) => ({ cast, place: { points: [[0, -metres]] }, face: 0, play: "idle" });
  const own = await plannerOf({
    resolution: "64x64",
    camera: { position: [0, 1.2, 0], target: [0, 1.2, -30], focalLength: (36 * 30) / 0.008 / 64 },
    characters: { dark: dressed("#101010"), light: dressed("#ffffff") },
    crowds: { a: at("dark", 30.8), b: at("light", 33), c: at("light", 45) },
  });
  const masks = (await own.plan(1001)).agents.map(({ instances }) => instances.map(({ sampleMask }) => sampleMask));
  expect(masks).toEqual([[1, 14], [11, 4], [15]]);
  const chest = async (browserPool) =>
    (await bytesOf(browserPool, own)).subarray(3 * (32 * 64 + 24), 3 * (32 * 64 + 40));
  expect(compared(await chest(sharedBrowserPool), await chest(plain)).distance).toBeLessThan(4);
});

test.each(["preview", "final"])("at %s, skinning in the shader gives the processor's picture", async (quality) => {
  const lights = quality === "final" ? [{ position: [3, 5, 3], target: [0, 0, 0], intensity: 40 }] : [];
  const own = await planner({ quality, resolution: "192x128" }, { ...SHOT, look: { ...SHOT.look, lights } });
  expect(compared(await bytesOf(inShader, own), await bytesOf(plain, own)).distance).toBeLessThan(0.05);
  expect((await inShader.renderer()).identity).not.toBe((await plain.renderer()).identity);
});

test("dropping hidden triangles changes no byte", async () => {
  const own = await planner({ quality: "final" }, { ...SHOT, camera: { ...SHOT.camera, focalLength: 60 } });
  expect(compared(await bytesOf(sharedBrowserPool, own), await bytesOf(plain, own)).distance).toBe(0);
});

test("what is wholly behind something solid is dropped, and what is behind a cut-out is not", async () => {
  vi.stubGlobal("fetch", async (path) => new Response(await loadAsset(emptyPageState(), path)));
  const skinner = new CpuSkinner(await Kernels.start(), () => true);
  vi.unstubAllGlobals();
  const { view } = (await planner({}, { ...SHOT, camera: { position: [0, 0, 0], target: [0, 0, -1] } })).scene.setupAt(
    1001,
  ).midFrame;
  const trianglesOf = (solid, x) => {
    const bounds = [0, 0, view.width, view.height];
    skinner.begin({
      vertexWords: VERTEX_WORDS.withMatteId,
      facing: [0, 0, 0, 1],
      viewport: { view, samplesAcross: 2, bounds },
    });
    for (const [group, size, place] of [
      [0, 2, [0.37, -0.6, -4]],
      [1, 0.3, [x, -0.4, -8]],
    ]) {
      const mesh = boxMesh(packBox({ width: size, height: size, depth: 0.1 }), "a");
      const matrices = new Float32Array(12);
      matrices.set(
        new Matrix4()
          .makeTranslation(...place)
          .transpose()
          .elements.slice(0, 12),
      );
      skinner.bindMesh(mesh, matrices);
      skinner.add(mesh.pieces[0], { group, solid, twoSided: false, layer: 0, finish: 0, sampleMask: 15, matte: 0 });
    }
    const counts = [0, 0];
    skinner.finish(({ drawRange }, group) => counts.splice(group, 1, drawRange.count / 3));
    return counts;
  };
  expect(trianglesOf(true, 1.5)).toEqual([2, 0]);
  expect(trianglesOf(false, 1.5)[1]).toBeGreaterThanOrEqual(2);
  expect(trianglesOf(true, 3.5)[1]).toBeGreaterThanOrEqual(2);
});

async function expectTilesAloneToMatch(own) {
  const whole = await bytesOf(sharedBrowserPool, own);
  for (const tile of upTo(own.grid.count)) {
    const [left, top, width, height] = tileRectangle(own.grid, tile);
    const rows = upTo(height).map((row) =>
      whole.subarray(3 * ((top + row) * own.grid.width + left)).subarray(0, 3 * width),
    );
    expect(Buffer.concat(rows).equals(await bytesOf(sharedBrowserPool, own, [tile])), `tile ${tile}`).toBe(true);
  }
}

test("each tile of a view that runs from a face to impostors, drawn alone, is that of the whole frame", async () => {
  const distant = { cast: "extra", place: { area: square(14, -42), count: 120 }, move: { heading: 70, avoid: false } };
  const camera = { position: [0, 2.2, 5.6], target: [0, 1.2, -4] };
  const own = await planner({}, { ...SHOT, camera, crowds: { ...SHOT.crowds, distant } });
  const instances = (await own.plan(1001)).agents.flatMap((agent) => agent.instances);
  expect(instances.map(({ level }) => level)).toEqual(expect.arrayContaining([3, 4, 5, 6, 7, 8]));
  expect(instances.some(({ sampleMask }) => sampleMask !== 15)).toBe(true);
  await expectTilesAloneToMatch(own);
});

test("so is each tile of a deep crowd under the sky alone, where distant people show between nearer ones", async () => {
  const area = [
    [-9, -9],
    [9, -9],
    [14, -60],
    [-14, -60],
  ];
  const own = await planner(
    {},
    {
      ...SHOT,
      resolution: "1088x64",
      camera: { position: [0, 1.9, 0], target: [0, 1.5, -20] },
      look: { sun: { intensity: 0 }, sky: { intensity: 2 } },
      crowds: { far: { cast: "extra", place: { area, count: 150 }, play: "idle" } },
    },
  );
  await expectTilesAloneToMatch(own);
});
