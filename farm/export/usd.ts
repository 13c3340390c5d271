import { readdir, rm } from "node:fs/promises";
import { dirname, join, parse } from "node:path";
import type { Troupe } from "../../src/archive/troupe.ts";
import { publish } from "../../src/core/storage/files.ts";
import type { Selection } from "../../src/export/selection.ts";
import { STAGE_FILE, type StageSpec, writeStage } from "../../src/export/usd/stage.ts";
import type { Listeners } from "../api.ts";

/** The root layer is written after all that it names. What an earlier export left in its folder is then removed. */
export async function exportUsd(
  file: string,
  troupe: Troupe,
  selection: Selection,
  spec: Omit<StageSpec, "folder" | "write" | "onAgent">,
  listeners: Listeners,
): Promise<void> {
  const [folder, written] = [`${parse(file).name}_usd`, new Set<string>()];
  const within = (path: string): string => join(dirname(file), folder, path);
  const write: StageSpec["write"] = (path, content) => {
    written.add(path);
    return publish(within(path), content);
  };
  let done = 0;
  const onAgent = (): void => {
    listeners.signal?.throwIfAborted();
    listeners.onProgress?.({ phase: "export", done: ++done, total: selection.agents.length });
  };
  await publish(file, await writeStage(troupe, selection, { ...spec, folder, write, onAgent }));
  for (const found of await readdir(within("."), { recursive: true })) {
    const path = found.replaceAll("\\", "/");
    if (STAGE_FILE.test(path) && !written.has(path)) await rm(within(path));
  }
}
