// Moving a look between the shot and a file of its own.

import { mapFileNames, rebaseName } from "../../../src/shot/file-values.ts";
import { look } from "../../../src/shot/schema/look.ts";
import { fieldsOf } from "../forms/fields.ts";

export const LOOK_FIELDS = fieldsOf(look);

/** A look that was written in the file `from`, with its files named as the file `to` must name them. */
export const rebaseLookPaths = <Given>(given: Given, from: string, to: string): Given =>
  mapFileNames(look, given ?? ({} as Given), (name) => rebaseName(name, from, to));
