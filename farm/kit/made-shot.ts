import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type LoadedShot, loadShot } from "../../src/shot/load.ts";

/** Runs `work` on a shot that the program has made up, with a folder for its output. Both are gone afterwards. */
export async function withMadeShot<T>(
  keys: object,
  work: (loaded: LoadedShot, folder: string) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "crowdfarm-sheet-"));
  try {
    const file = join(folder, "sheet.yaml");
    await writeFile(file, JSON.stringify({ version: 1, ...keys }));
    return await work(await loadShot(file), folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
