import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { integers } from "../../src/formats/exr/header.ts";
import { encodeExr, Raster } from "../../src/formats/exr/scanlines.ts";
import { readFloatPicture } from "../../src/formats/float-picture.ts";
import { conversion, PRIMARIES } from "../../src/formats/primaries.ts";
import { hasOiio, oiio } from "../support/outside/oiio.ts";
import { scratch } from "../support/workspace.ts";

const folder = scratch();
const [TOP, BOTTOM] = [
  [8, 2, 0.5],
  [0.25, 0.5, 1],
];

/** 48 by 40, with one colour in its top ten rows and another below. */
function made(name, ...options) {
  const fill = ["--fill:color=8,2,0.5", "48x10+0+0"];
  oiio("--pattern", "constant:color=0.25,0.5,1", "48x40", "3", ...fill, ...options, "-o", join(folder, name));
  return readFileSync(join(folder, name));
}
const at = ({ rgb, width }, x, y) => [...rgb.subarray((y * width + x) * 3, (y * width + x) * 3 + 3)];

describe.skipIf(!hasOiio)("pictures that OpenImageIO wrote", () => {
  test.each([
    ["a.hdr"],
    ["zip.exr", "-d", "half"],
    ["piz.exr", "-d", "float", "--compression", "piz"],
    ["none.exr", "--compression", "none"],
    ["tiled.exr", "--tile", "16", "16"],
    ["upwards.exr", "--attrib", "openexr:lineOrder", "decreasingY"],
    ["parts.exr", "--attrib", "name", "a", "--pattern", "black", "48x40", "3", "--attrib", "name", "b", "--siappend"],
  ])("%s gives its values top row first, and is refused when cut off", (name, ...options) => {
    const bytes = made(name, ...options);
    const picture = readFloatPicture(bytes, name);
    expect([picture.width, picture.height, at(picture, 3, 9), at(picture, 47, 10)]).toEqual([48, 40, TOP, BOTTOM]);
    // Only the first of several parts is read.
    for (const length of [12, 60, bytes.length >> 1, ...(name === "parts.exr" ? [] : [bytes.length - 1])])
      expect(() => readFloatPicture(bytes.subarray(0, length), name)).toThrow(/cut off/);
  });

  test("overscan is left out", () => {
    const picture = readFloatPicture(made("over.exr", "--origin", "-4-8", "--fullsize", "40x24+0+0"), "over.exr");
    expect([picture.width, picture.height, at(picture, 0, 1), at(picture, 0, 2)]).toEqual([40, 24, TOP, BOTTOM]);
  });

  test("stated primaries are converted", () => {
    const bytes = made("aces.exr", "--attrib:type=float[8]", "chromaticities", PRIMARIES.acescg.join());
    expect(at(readFloatPicture(bytes, "aces.exr"), 0, 0)[0]).toBeCloseTo(8 * 1.70505 - 2 * 0.62179 - 0.5 * 0.08326, 3);
  });

  test("a later version, a huge size and another format are refused", () => {
    const later = made("later.exr");
    later[4] = 3;
    expect(() => readFloatPicture(later, "a.exr")).toThrow(/version 3/);
    expect(() => readFloatPicture(Buffer.from("#?RADIANCE\n\n-Y 90000 +X 90000\n"), "a.hdr")).toThrow(/limit/);
    expect(() => readFloatPicture(made("a.png"), "a.png")).toThrow(/neither/);
  });
});

test("a channel of whole numbers beside the colours is passed over", () => {
  const raster = new Raster(
    1,
    1,
    ["Aid", "B", "G", "R"].map((name) => ({ name, type: "float" })),
  );
  const line = Buffer.from(Float32Array.of(7, 0.5, 2, 8).buffer);
  const bytes = encodeExr(raster, [0, 0], { displayWindow: integers("box2i", 0, 0, 0, 0) }, [line]);
  bytes[bytes.indexOf("Aid") + "Aid\0".length] = 0;
  expect([...readFloatPicture(bytes, "a.exr").rgb]).toEqual(TOP);
});

test("Rec.709 to ACEScg is the published matrix", () => {
  const columns = [0.6131, 0.0702, 0.0206, 0.3395, 0.9164, 0.1096, 0.0474, 0.0135, 0.8698];
  expect(conversion(PRIMARIES.rec709, PRIMARIES.acescg)).toEqual(columns.map((value) => expect.closeTo(value, 3)));
});
