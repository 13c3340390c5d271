import { luminance } from "../../core/colour.ts";
import { clamp, percentile, smoothstep, upTo } from "../../core/math/scalar.ts";
import { memo } from "../../core/memo.ts";
import { JOINT } from "../../rig/humanoid.ts";
import { bonePoints, meanOfPoints } from "../data/base-mesh.ts";
import { type Dye, TEXTURE_SIZE } from "../person/kit-types.ts";
import { OUTFITS, type Pattern, SHOES } from "../traits/catalogue.ts";
import { depthUnder, sunk } from "./layering.ts";
import { averageBody, fittedFile, fittedSurface, keepTriangles, piecesOf, type Surface } from "./surface.ts";
import { bleed, mapTexels, readPicture, TEXELS, texelAt } from "./texels.ts";

/** An outfit or a pair of shoes, with each triangle told which of the wearer's colours it takes. */
export interface Garment {
  readonly asset: string;
  readonly surface: Surface;
  readonly dyes: readonly Dye[];
  /** The dyes on which the photograph's light and shade are kept. The rest may carry logos, and are generated. */
  readonly photographed: readonly Dye[];
}

function picture(asset: string, map: "mapDiffuse" | "mapNormal" | "mapAO"): Promise<Float32Array> | undefined {
  const name = fittedFile(asset).materials[0][map];
  return name ? readPicture(`proxies/${asset}/${name}`, map === "mapDiffuse" ? "colour" : "data") : undefined;
}

/** The mean of `value` over each piece, for every triangle of that piece. */
function pieceMeans(pieces: readonly number[], value: (triangle: number) => number): number[] {
  const sums = new Map<number, [number, number]>();
  pieces.forEach((piece, triangle) => {
    const [sum, count] = sums.get(piece) ?? [0, 0];
    sums.set(piece, [sum + value(triangle), count + 1]);
  });
  return pieces.map((piece) => (sums.get(piece) as number[]).reduce((sum, count) => sum / count));
}

const heightOf = ({ positions, triangles }: Surface, triangle: number): number =>
  positions[triangles.points[triangle * 3] * 3 + 1];

/** Metres by which trousers or a skirt are drawn in, by their depth under the top's hem. */
const TUCKING = [0, 0.012, 0.025, 0.035, 0.04];

/** The data leaves the middle of a skirt on the hips, where it hangs as a spike. This shares it between the thighs. */
function draped(surface: Surface, dyes: readonly Dye[]): Surface {
  const hip = meanOfPoints(averageBody("female"), bonePoints("upperleg01.L")).y;
  const [joints, weights] = [surface.joints.slice(), surface.weights.slice()];
  for (const point of new Set(
    surface.triangles.points.filter((_, corner) => dyes[Math.floor(corner / 3)] === "bottom"),
  )) {
    const onLegs = Math.round(255 * smoothstep(hip + 0.05, hip - 0.12, surface.positions[point * 3 + 1]));
    if (onLegs === 0) continue;
    const left = Math.round(onLegs * smoothstep(-0.085, 0.085, surface.positions[point * 3]));
    const shares = [
      [JOINT.leftUpperLeg, left],
      [JOINT.rightUpperLeg, onLegs - left],
      [JOINT.hips, 255 - onLegs],
      [0, 0],
    ].sort((a, b) => b[1] - a[1]);
    joints.set(
      shares.map(([joint, weight]) => (weight > 0 ? joint : 0)),
      point * 4,
    );
    weights.set(
      shares.map(([, weight]) => weight),
      point * 4,
    );
  }
  return { ...surface, joints, weights };
}

/** Draws the part of the bottom that the top covers well inside it. */
function tucked(surface: Surface, dyes: readonly Dye[]): Pick<Garment, "surface" | "dyes"> {
  const [bottom, top] = [true, false].map((below) => keepTriangles(surface, (t) => (dyes[t] === "bottom") === below));
  if (new Set(piecesOf(surface.triangles.points)).size === 1) return { surface, dyes };
  const depths = depthUnder(bottom, top, 0.07);
  return { surface: sunk(surface, (point) => TUCKING[depths[point]]), dyes };
}

export const outfitGarment = memo(async (name: string): Promise<Garment> => {
  const outfit = OUTFITS[name];
  const asset = `clothes/${outfit.asset}`;
  const surface = fittedSurface(asset, outfit.cutFor);
  const { triangles, uvs } = surface;
  const photo = (await picture(asset, "mapDiffuse")) as Float32Array;
  const [islands, pieces] = [piecesOf(triangles.uvs), piecesOf(triangles.points)];
  const centre = (triangle: number, axis: number): number =>
    upTo(3).reduce((sum, k) => sum + uvs[triangles.uvs[triangle * 3 + k] * 2 + axis] / 3, 0);
  const [red, green] = upTo(2).map((k) =>
    pieceMeans(islands, (t) => photo[texelAt(centre(t, 0), centre(t, 1)) * 4 + k]),
  );
  // One outfit is sewn into a single piece, so there the panels of the pattern tell the shirt from the jeans.
  const heights = pieceMeans(new Set(pieces).size > 1 ? pieces : islands, (triangle) => heightOf(surface, triangle));
  const waist = meanOfPoints(averageBody(outfit.cutFor), bonePoints("upperleg01.L")).y + 0.1;
  const dyes = heights.map((height, t): Dye => {
    if (height < waist) return "bottom";
    if (!outfit.tailored) return "top";
    if (green[t] < 0.1 && red[t] < 1.6 * green[t]) return "top";
    if (outfit.bottom !== "matching") return "inner";
    // The suit's tie is painted in blue on the same panel as its white shirt.
    const [u, v] = [centre(t, 0), centre(t, 1)];
    const around = [-1, 0, 1].map((step) => texelAt(u, v + step / TEXTURE_SIZE) * 4);
    return around.some((at) => photo[at + 2] > 1.3 * photo[at] + 0.01) ? "accent" : "inner";
  });
  const photographed: Dye[] = outfit.bottom === "denim" ? ["bottom"] : [];
  return {
    asset,
    ...tucked(outfit.bottom === "skirt" ? draped(surface, dyes) : surface, dyes),
    photographed: outfit.tailored ? ["top", "bottom", "accent"] : photographed,
  };
});

export const shoeGarment = memo(async (name: string): Promise<Garment> => {
  const asset = `clothes/${SHOES[name]}`;
  const whole = fittedSurface(asset, "male");
  const ankle = meanOfPoints(averageBody("male"), bonePoints("foot.L")).y;
  const heights = pieceMeans(piecesOf(whole.triangles.points), (triangle) => heightOf(whole, triangle));
  // The data's knee-high socks would show under every skirt and through tight trousers.
  const surface = keepTriangles(whole, (triangle) => heights[triangle] < ankle + 0.03);
  return {
    asset,
    surface,
    dyes: upTo(surface.triangles.points.length / 3).map(() => "shoes"),
    photographed: ["shoes"],
  };
});

/** A factor on the dye with a mean of 1, so that far levels need not know the pattern. */
function weave(pattern: Pattern, x: number, y: number): number {
  const band = (metres: number, period: number): number =>
    smoothstep(-0.35, 0.35, Math.sin((2 * Math.PI * metres) / period)) * 2 - 1;
  if (pattern === "hoops") return 1 + 0.72 * band(y, 0.045);
  if (pattern === "stripes") return 1 + 0.35 * band(x, 0.022);
  if (pattern === "checks") return (1 + 0.42 * band(x, 0.06)) * (1 + 0.42 * band(y, 0.06));
  return 1;
}

/** Red is a factor on the dye, where 128 is 1. Green and blue are the normal's tilt along U and V. */
export async function clothTexture(
  { asset, surface, dyes, photographed }: Garment,
  pattern: Pattern,
): Promise<Uint8ClampedArray> {
  const [photo, normals, occlusion] = await Promise.all([
    picture(asset, "mapDiffuse"),
    picture(asset, "mapNormal"),
    picture(asset, "mapAO"),
  ]);
  const map = mapTexels(surface);
  const colours = photo as Float32Array;
  const usualLuminance = (dye: Dye): number =>
    percentile(
      upTo(TEXELS / 4).flatMap((i) =>
        dyes[map.triangles[i * 4]] === dye ? [luminance(colours.subarray(i * 16, i * 16 + 3))] : [],
      ),
      0.6,
    );
  const means = new Map(photographed.map((dye) => [dye, usualLuminance(dye)]));
  const patterned = photographed.includes("top") ? "inner" : "top";
  const texture = new Uint8ClampedArray(TEXELS * 4).fill(255);
  for (let texel = 0; texel < TEXELS; texel++) {
    const [dye, at] = [dyes[map.triangles[texel]], texel * 4];
    if (!dye) continue;
    const average = means.get(dye);
    let factor = average ? clamp(luminance(colours.subarray(at, at + 3)) / average, 0.1, 3) ** 0.65 : 1;
    if (dye === patterned) factor *= weave(pattern, map.positions[texel * 3], map.positions[texel * 3 + 1]);
    texture[at] = 128 * factor * (occlusion ? 0.35 + 0.65 * occlusion[at] : 1);
    texture[at + 1] = normals ? normals[at] * 255 : 128;
    texture[at + 2] = normals ? normals[at + 1] * 255 : 128;
  }
  bleed(texture, (texel) => map.triangles[texel] >= 0);
  return texture;
}
