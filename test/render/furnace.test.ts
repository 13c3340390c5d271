// In a white furnace, a white surface returns the light that it receives, and never more.
import { join } from "node:path";
import { build } from "esbuild";
import { beforeAll, expect, test } from "vitest";
import { MATERIALS } from "../../src/character/materials.ts";
import { FINISHES } from "../../src/character/mesh.ts";
import { pack, unpack } from "../../src/core/storage/pack.ts";
import { Tab } from "../../src/render/browser/tab.ts";

const KINDS = [...FINISHES, "set"];
const roughnesses = [0.3, 0.55, 0.85, 1];
const cosines = [1, 0.7, 0.4, 0.2];
const COLUMNS = roughnesses.length * cosines.length;
let values: Float32Array;

beforeAll(async () => {
  const entryPoints = [join(import.meta.dirname, "furnace-page.ts")];
  const { outputFiles } = await build({ entryPoints, bundle: true, format: "esm", write: false });
  const tab = await Tab.open(outputFiles[0].text, () => undefined);
  try {
    ({ values } = unpack(await tab.draw(pack({ roughnesses, cosines, kinds: KINDS.length }), 300)));
  } finally {
    await tab.close();
  }
});

/** What each roughness returns towards each view. */
function returnedBy(name, metal, channel) {
  const first = 4 * COLUMNS * (2 * KINDS.indexOf(name) + metal) + channel;
  return Array.from({ length: COLUMNS }, (_, column) => values[first + 4 * column]);
}

test.each(Object.keys(MATERIALS))("%s returns all of an even sky, as a dielectric and as a metal", (name) => {
  for (const value of [...returnedBy(name, 0, 1), ...returnedBy(name, 1, 1)]) expect(value).toBeCloseTo(1, 3);
});

test.each(Object.keys(MATERIALS))("%s returns no more of lights from all round than it receives", (name) => {
  expect(Math.max(...returnedBy(name, 0, 0), ...returnedBy(name, 1, 0))).toBeLessThan(1.03);
  // A rough metal loses the light that would bounce between its facets, so only a dielectric has a floor.
  expect(Math.min(...returnedBy(name, 0, 0))).toBeGreaterThan(0.9);
});
