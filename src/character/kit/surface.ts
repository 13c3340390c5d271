import { upTo } from "../../core/math/scalar.ts";
import { memo } from "../../core/memo.ts";
import { BODY_POINTS, baseFile } from "../data/base-mesh.ts";
import { foldWeights } from "../data/bone-folding.ts";
import { type FittedFile, type MeshFile, readDataJson, type Triangles, triangulate } from "../data/package-files.ts";
import { averageBuild, type Sex } from "../person/targets.ts";
import { morphWhole } from "./morph-table.ts";

/** A part at full detail, tied to the base mesh, and placed on an average adult. */
export interface Surface {
  readonly triangles: Triangles;
  /** Two numbers for each UV index, with the origin at the picture's top left. */
  readonly uvs: Float32Array;
  readonly positions: Float32Array;
  readonly anchors: readonly (readonly number[])[];
  readonly anchorWeights: readonly (readonly number[])[];
  /** In metres on the average adult. */
  readonly offsets: Float32Array;
  /** Two base points for each axis. Offsets grow with the distance between them, which here is `spans`. */
  readonly rulers: readonly number[];
  readonly spans: readonly number[];
  readonly joints: Uint8Array;
  readonly weights: Uint8Array;
}

const HEAD_RULERS = [5399, 11998, 791, 881, 962, 5320];
const FOOT_RULERS = [12839, 12860, 12828, 12888, 11609, 12442];

// The package leaves out the spans, in decimetres, for which each asset's offsets were modelled. These are from
// MakeHuman's own .mhclo files. The last row is the base mesh's.
const MODELLED_SPANS: readonly [RegExp, number[]][] = [
  [/shoes/, [0.7045, 0.5875, 2.539]],
  [/female_|Braid01|bob0|long01|ponytail01|short03/, [1.398, 2.2048, 1.8461]],
  [/male_|short02/, [1.434, 2.4098, 2.0001]],
  [/eyebrow/, [1.416, 2.3073, 1.9231]],
  [/Low-Poly|afro01/, [1.7412, 2.7409, 2.2613]],
  [/short01/, [1.6682, 2.8351, 2.3542]],
  [/./, [1.48, 2.3298, 1.9221]],
];

export const averageBody = memo((sex: Sex) => morphWhole(averageBuild(sex, { fat: 0.4 })));

/** `asset` is a folder under the package's proxies, such as `hair/bob01`. */
export const fittedFile = memo((asset: string) =>
  readDataJson<FittedFile>(`public/data/proxies/${asset}/${asset.split("/")[1]}.json`),
);

function common(file: MeshFile, rulers: readonly number[], body: Float32Array) {
  return {
    ...foldWeights(file),
    rulers,
    spans: upTo(3).map((axis) => Math.abs(body[rulers[axis * 2] * 3 + axis] - body[rulers[axis * 2 + 1] * 3 + axis])),
    uvs: Float32Array.from(file.uvs[0], (value, i) => (i % 2 ? 1 - value : value)),
  };
}

export function fittedSurface(asset: string, sex: Sex): Surface {
  const [file, body] = [fittedFile(asset), averageBody(sex)];
  const shared = common(file, asset.includes("shoes") ? FOOT_RULERS : HEAD_RULERS, body);
  const modelled = (MODELLED_SPANS.find(([pattern]) => pattern.test(asset)) ?? MODELLED_SPANS[0])[1];
  const offsets = Float32Array.from(file.offsets.flat(), (value, i) => (value * shared.spans[i % 3]) / modelled[i % 3]);
  const positions = offsets.map((offset, i) => {
    const point = Math.floor(i / 3);
    return file.ref_vIdxs[point].reduce(
      (sum, anchor, k) => sum + body[anchor * 3 + (i % 3)] * file.weights[point][k],
      offset,
    );
  });
  return {
    ...shared,
    triangles: triangulate(file),
    positions,
    offsets,
    anchors: file.ref_vIdxs,
    anchorWeights: file.weights,
  };
}

/** The body's own skin, less the quads whose corners are all `hidden`. */
export function skinSurface(sex: Sex, hidden: (point: number) => boolean): Surface {
  const body = averageBody(sex);
  return {
    ...common(baseFile(), HEAD_RULERS, body),
    triangles: triangulate(baseFile(), (quad) => !quad.every(hidden)),
    positions: body.slice(0, BODY_POINTS * 3),
    offsets: new Float32Array(BODY_POINTS * 3),
    anchors: upTo(BODY_POINTS).map((point) => [point, point, point]),
    anchorWeights: upTo(BODY_POINTS).map(() => [1, 0, 0]),
  };
}

/** Numbers the triangles by the connected piece that they belong to, where `corners` joins those that share a value. */
export function piecesOf(corners: readonly number[]): number[] {
  const leaders = upTo(corners.reduce((most, corner) => Math.max(most, corner + 1), 0));
  const leaderOf = (start: number): number => {
    let at = start;
    while (leaders[at] !== at) at = leaders[at] = leaders[leaders[at]];
    return at;
  };
  corners.forEach((corner, i) => {
    leaders[leaderOf(corner)] = leaderOf(corners[i - (i % 3)]);
  });
  return upTo(corners.length / 3).map((triangle) => leaderOf(corners[triangle * 3]));
}

export function keepTriangles(surface: Surface, keep: (triangle: number) => boolean): Surface {
  const kept = (corners: number[]): number[] => corners.filter((_, i) => keep(Math.floor(i / 3)));
  return { ...surface, triangles: { points: kept(surface.triangles.points), uvs: kept(surface.triangles.uvs) } };
}
