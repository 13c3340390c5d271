// Every quality and format shows the same light.
import { expect, test } from "vitest";
import { luminance, toLinear } from "../../src/core/colour.ts";
import { upTo } from "../../src/core/math/scalar.ts";
import { cardsGlb } from "../support/files/props.ts";
import { expose, plannerOf, sharedBrowserPool, sumOf } from "../support/film.ts";
import { PLAIN_CAST } from "../support/rehearsal.ts";
import { bytesOf, square } from "../support/sampling.ts";

const WIDTH = 256;
const HEIGHT = 128;
const BLOCK = 32;

/** The light in each block, in stops. */
function blocksOf(lightAt) {
  return upTo((WIDTH / BLOCK) * (HEIGHT / BLOCK)).map((block) => {
    const left = (block * BLOCK) % WIDTH;
    const top = Math.floor((block * BLOCK) / WIDTH) * BLOCK;
    const pixels = upTo(BLOCK ** 2).map((i) => (top + Math.floor(i / BLOCK)) * WIDTH + left + (i % BLOCK));
    return Math.log2(sumOf(pixels.map((pixel) => luminance(upTo(3).map((k) => lightAt(pixel, k))))));
  });
}

const stopsApart = (first, second) => Math.max(...first.map((stops, i) => Math.abs(stops - second[i])));

test.each([
  ["the sun", { sun: { azimuth: 60, elevation: 40 } }],
  ["the sky alone", { sun: { intensity: 0 } }],
  [
    "a lamp",
    {
      sun: { intensity: 0 },
      sky: { intensity: 0.3 },
      lights: [{ position: [4, 6, 5], target: [0, 0, 0], angle: 110 }],
    },
  ],
])("under %s, preview and final, and PNG and EXR, agree within a tenth of a stop", async (_, light) => {
  const files = {
    "roof.glb": cardsGlb({ at: [-3, 2.6, -1], size: [3, 4], flat: true }, { at: [-3, 1.3, -3], size: [3, 2.6] }),
  };
  const shot = {
    resolution: `${WIDTH}x${HEIGHT}`,
    camera: { position: [0, 3, 7], target: [0, 0.8, 0] },
    look: { ...light, tone: "none", exposure: -1 },
    set: { files: [{ file: "roof.glb", roles: ["visible", "shadow"] }] },
    characters: { it: PLAIN_CAST },
    crowds: { a: { cast: "it", place: { area: square(2.5), count: 40 }, play: "idle" } },
  };
  const exrOf = async (quality) => {
    const { R, G, B } = await expose(shot, { files, quality });
    return blocksOf((pixel, k) => [R, G, B][k][pixel]);
  };
  const bytes = await bytesOf(sharedBrowserPool, await plannerOf(shot, { files, quality: "preview" }));
  const png = blocksOf((pixel, k) => 2 * toLinear(bytes[3 * pixel + k] / 255));
  const preview = await exrOf("preview");
  const final = await exrOf("final");
  expect(stopsApart(preview, final)).toBeLessThan(0.1);
  expect(stopsApart(png, preview)).toBeLessThan(0.1);
  expect(stopsApart(png, final)).toBeLessThan(0.1);
});
