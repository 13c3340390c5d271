import { homedir } from "node:os";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { type CodeName, codeHash } from "../system/product.ts";
import { cacheBudgetBytes, noteStored, noteUsed } from "./cache-budget.ts";
import { publish, readIfThere } from "./files.ts";
import { hashData } from "./hash.ts";
import { pack } from "./pack.ts";

export function cacheFolder(): string {
  const { CROWDFARM_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  return CROWDFARM_CACHE || join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), ".cache"), "crowdfarm");
}

const underway = new Map<string, Promise<Uint8Array>>();

const fileOf = (code: CodeName, inputs: unknown): string =>
  join(cacheFolder(), code, hashData([codeHash(code), inputs]));

async function readWhole(file: string): Promise<Uint8Array | undefined> {
  // A mistyped budget is reported at once, and not on the day that something is first written.
  cacheBudgetBytes();
  const stored = await readIfThere(file).catch(() => undefined);
  const whole = stored && stored.length > 4 && crc32(stored.subarray(0, -4)) === stored.readUInt32LE(stored.length - 4);
  if (whole) await noteUsed(file);
  return whole ? stored.subarray(0, -4) : undefined;
}

/** What `cached` has stored for those inputs, if it has. */
export const readCached = (code: CodeName, inputs: unknown): Promise<Uint8Array | undefined> =>
  readWhole(fileOf(code, inputs));

async function readOrBake(file: string, bake: () => unknown): Promise<Uint8Array> {
  const stored = await readWhole(file);
  if (stored) return stored;
  const packed = pack(await bake());
  const checksum = Buffer.alloc(4);
  checksum.writeUInt32LE(crc32(packed));
  // A cache that cannot be written costs time, but no result.
  await publish(file, Buffer.concat([packed, checksum])).catch(() => undefined);
  await noteStored(cacheFolder(), packed.length + checksum.length);
  return packed;
}

/** The packed result of `bake`, which is run only if this machine has not yet run that code on those inputs. */
export function cached(code: CodeName, inputs: unknown, bake: () => unknown): Promise<Uint8Array> {
  const file = fileOf(code, inputs);
  let result = underway.get(file);
  if (!result) {
    result = readOrBake(file, bake).finally(() => underway.delete(file));
    underway.set(file, result);
  }
  return result;
}
