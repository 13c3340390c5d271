// A stage takes one value of plain data, which holds all that it reads. The hash of that value names the stage's
// result.

import { byContent } from "../../core/storage/assets.ts";
import { hashData } from "../../core/storage/hash.ts";
import { codeHash } from "../../core/system/product.ts";
import { mapFileNames } from "../../shot/file-values.ts";
import { shotFile } from "../../shot/schema/shot.ts";

/** Files count by their contents, and not by where they lie. */
export const hashInput = (input: object): string => hashData(byContent(input));

/**
 * The key of a stage that places or moves crowds. It also covers the order of the crowds and of their states,
 * and the code of those stages. The files that place a crowd are in the input by their contents, so their names,
 * which differ between shots that include the crowd from other folders, are left out.
 */
export function hashCrowdInput(input: { readonly crowds: Readonly<Record<string, object>> }): string {
  const states = Object.values(input.crowds).map((crowd) => Object.keys(("states" in crowd && crowd.states) || {}));
  const crowds = mapFileNames(shotFile.shape.crowds, input.crowds, (name, [, key]) => (key === "place" ? "" : name));
  return hashData([codeHash("paths"), states, hashInput({ ...input, crowds: Object.entries(crowds) })]);
}
