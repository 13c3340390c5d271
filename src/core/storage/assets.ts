import { WorkError } from "../errors.ts";
import { readIfThere } from "./files.ts";
import { hashBytes } from "./hash.ts";

/** One version of a file that a shot names. */
export interface Asset {
  /** The file as the user knows it, for messages. */
  readonly name: string;
  readonly hash: string;
  /** The bytes, or the path of a job's snapshot of them. */
  readonly content: Uint8Array | string;
}

export async function readAsset({ name, hash, content }: Asset): Promise<Uint8Array> {
  if (typeof content !== "string") return content;
  const bytes = await readIfThere(content);
  if (!bytes || hashBytes(bytes) !== hash)
    throw new WorkError(`The job's copy of ${name} is missing or damaged.`, "Run the command again.");
  return bytes;
}
