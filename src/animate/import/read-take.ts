import { extname } from "node:path";
import { InputError } from "../../core/errors.ts";
import { readBvh } from "../../formats/bvh.ts";
import type { Take } from "../../formats/take.ts";

/** Reads one animation from a motion file. `file` names it in messages. */
export async function readTake(bytes: Uint8Array, file: string, _take?: string): Promise<Take> {
  if (extname(file).toLowerCase() === ".bvh") return readBvh(bytes, file);
  throw new InputError({ file }, "This kind of file is not read as a clip.", "Export it as BVH.");
}
