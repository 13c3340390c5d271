// Simulations are kept in this machine's cache, so that every command shares one, and a change to the edits, the cut
// or the batch size needs no other.

import { readdir, rm, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { byContent } from "../../src/core/storage/assets.ts";
import { cacheFolder } from "../../src/core/storage/cache.ts";
import { publish, readIfThere } from "../../src/core/storage/files.ts";
import { hashBytes, hashData } from "../../src/core/storage/hash.ts";
import { pack, unpack } from "../../src/core/storage/pack.ts";
import { codeHash } from "../../src/core/system/product.ts";
import type { Samples } from "../../src/direct/agent.ts";
import type { Script } from "../../src/direct/direct.ts";
import type { Recording } from "../../src/direct/dynamics/recording.ts";
import type { Part } from "../../src/direct/part.ts";

const KEPT_BYTES = 2 * 2 ** 30;
const HASH_BYTES = 32;

/**
 * Hashes what decides who goes where and plays what by name. Clothes, clips' contents and the camera are not in it:
 * where a clip and a body set someone's speed, only that speed is.
 */
export function scriptKey(script: Script, parts: readonly Part[]): string {
  const speeds = parts.flatMap(({ crowd, route }) => (crowd.move?.speed === "clip" ? [route.speeds] : []));
  return hashData([
    codeHash("paths"),
    byContent({ ...script, casting: undefined, crowds: Object.entries(script.crowds) }),
    speeds,
  ]);
}

/** Edits count only where something is frozen, since newcomers avoid the frozen where the edits have put them. */
function recordingKey(script: Script, parts: readonly Part[]): string {
  const crowds = Object.entries(script.crowds).map(([name, crowd]) => [
    name,
    { ...crowd, mend: undefined, filters: [], vary: 1 },
  ]);
  return scriptKey({ ...script, edits: script.frozen ? script.edits : [], crowds: Object.fromEntries(crowds) }, parts);
}

async function forgetOldest(folder: string): Promise<void> {
  const names = (await readdir(folder)).filter((name) => !name.startsWith("."));
  const files = await Promise.all(names.map(async (name) => ({ name, ...(await stat(join(folder, name))) })));
  let bytes = 0;
  for (const [rank, { name, size }] of files.sort((a, b) => b.mtimeMs - a.mtimeMs).entries()) {
    bytes += size;
    if (rank > 0 && bytes > KEPT_BYTES) await rm(join(folder, name), { force: true });
  }
}

/** A recording of at least those samples. `make` is called only if the cache has none. */
export async function cachedRecording(
  script: Script,
  parts: readonly Part[],
  [first, last]: Samples,
  make: (samples: Samples) => Promise<Recording>,
): Promise<Recording> {
  const folder = join(cacheFolder(), "simulations");
  const file = join(folder, recordingKey(script, parts));
  const stored = await readIfThere(file).catch(() => undefined);
  const whole = stored && hashBytes(stored.subarray(HASH_BYTES)) === stored.toString("latin1", 0, HASH_BYTES);
  const known = whole ? unpack<Recording>(stored.subarray(HASH_BYTES)) : undefined;
  if (known && known.samples[0] <= first && known.samples[1] >= last) {
    await utimes(file, new Date(), new Date()).catch(() => undefined);
    return known;
  }
  const recording = await make([first, last]);
  const packed = pack(recording);
  // A cache that cannot be written costs time, but no result.
  await publish(file, Buffer.concat([Buffer.from(hashBytes(packed)), packed]))
    .then(() => forgetOldest(folder))
    .catch(() => undefined);
  return recording;
}
