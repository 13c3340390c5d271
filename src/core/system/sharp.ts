import { createRequire } from "node:module";
import type { Sharp, SharpInput, SharpOptions } from "sharp";
import { once } from "../memo.ts";

const library = once(() => createRequire(import.meta.url)("sharp"));

/** The library, loaded when first called, since it would add a tenth of a second to commands that touch no picture. */
export function sharp(input: SharpInput | SharpInput[] | SharpOptions, ...options: [SharpOptions?]): Sharp {
  return library()(input, ...options);
}
