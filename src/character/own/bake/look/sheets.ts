// Which textures a model needs, and where its vertices lie on them.
import { clamp } from "../../../../core/math/scalar.ts";
import type { SourceMaterial } from "../../../../formats/models/model.ts";
import type { Soup } from "../soup.ts";

/** One baked texture. It covers the file's UVs from 0 to `high`, which is more than a picture that repeats. */
export interface Sheet {
  readonly material: SourceMaterial;
  readonly high: readonly number[];
}

export interface Layout {
  readonly sheets: readonly Sheet[];
  /** By material. -1 for one of plain colour. */
  readonly sheetOf: readonly number[];
  /** Two a vertex, from 0 to 1 on its sheet. With no sheet, its roughness and metal. */
  readonly uvs: Float32Array;
}

const MAPS = ["colourMap", "normalMap", "occlusionMap", "roughnessMap"] as const;
/** UVs that stray this far past an edge are not meant to repeat. */
const STRAY = 0.01;

const looksAlike = (a: SourceMaterial, b: SourceMaterial): boolean =>
  MAPS.every((map) => a[map] === b[map]) &&
  (["colour", "roughness", "metal", "cutoff"] as const).every((key) => String(a[key]) === String(b[key]));

/** Moves each island of the UVs by whole tiles, to start in the first. */
function gathered({ uvs, indices }: Soup): Float32Array {
  const islands = Uint32Array.from({ length: uvs.length / 2 }, (_, vertex) => vertex);
  const islandOf = (vertex: number): number => {
    let at = vertex;
    for (; islands[at] !== at; at = islands[at]) islands[at] = islands[islands[at]];
    return at;
  };
  for (let at = 0; at < indices.length; at++) islands[islandOf(indices[at])] = islandOf(indices[at - (at % 3)]);
  const lowest = new Float32Array(uvs.length).fill(Number.POSITIVE_INFINITY);
  const cellOf = (at: number): number => islandOf(at >> 1) * 2 + (at & 1);
  for (let at = 0; at < uvs.length; at++) lowest[cellOf(at)] = Math.min(lowest[cellOf(at)], uvs[at]);
  const shiftOf = (low: number): number => (low >= -STRAY && low <= 1 ? 0 : Math.floor(low + STRAY));
  return uvs.map((value, at) => value - shiftOf(lowest[cellOf(at)]));
}

export function layoutOf(soup: Soup): Layout {
  const sheets: { material: SourceMaterial; high: number[] }[] = [];
  const sheetOf = soup.materials.map((material) => {
    if (!MAPS.some((map) => material[map])) return -1;
    const known = sheets.findIndex((sheet) => looksAlike(sheet.material, material));
    return known >= 0 ? known : sheets.push({ material, high: [1, 1] }) - 1;
  });
  const uvs = gathered(soup);
  for (let at = 0; at < uvs.length; at++) {
    const high = sheets[sheetOf[soup.materialOf[at >> 1]]]?.high;
    if (high && uvs[at] > 1 + STRAY) high[at & 1] = Math.max(high[at & 1], uvs[at]);
  }
  return {
    sheets,
    sheetOf,
    uvs: uvs.map((value, at) => {
      const number = soup.materialOf[at >> 1];
      const { roughness, metal } = soup.materials[number];
      return clamp(
        sheetOf[number] < 0 ? (at & 1 ? metal : roughness) : value / sheets[sheetOf[number]].high[at & 1],
        0,
        1,
      );
    }),
  };
}
