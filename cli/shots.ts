// Lets a command take folders of shots as well as their files.

import { resolve } from "node:path";
import type { Windows } from "../src/archive/windows.ts";
import { InputError } from "../src/core/errors.ts";
import { once } from "../src/core/memo.ts";
import { wasInterrupted } from "../src/core/system/interruption.ts";
import type { ShotRender, UnloadedShot } from "../src/pipeline/commands/render-shots.ts";
import { outputFolderOf } from "../src/pipeline/job/folders.ts";
import { sharedWindows } from "../src/pipeline/job/shared-archive.ts";
import { type ListedShot, listShots } from "../src/shot/folder.ts";
import { type LoadedShot, loadShot } from "../src/shot/load.ts";
import { reportError } from "./terminal.ts";

export const SHOT_HELP = "a shot's file, or a folder of shots";
const SHOT_TOKEN = "{shot}";

/** The flags that name one file. With several shots, each needs the shot's name in it. */
const FILE_FLAGS = ["output", "openjd", "slurm"] as const;
type Flags = Partial<Record<"out" | (typeof FILE_FLAGS)[number], string>>;

/** Where a command that writes puts a shot's results. In a folder of shots, each has a folder of its own in `--out`. */
export async function outFor(name: string, given: string | undefined, inFolder: boolean): Promise<string> {
  return given === undefined || inFolder ? outputFolderOf(name, given, inFolder) : resolve(given);
}

/** Loads each shot, and finds its output folder. */
export async function loadShots(shots: readonly ListedShot[], given?: string): Promise<(ShotRender | UnloadedShot)[]> {
  const entries: (ShotRender | UnloadedShot)[] = [];
  for (const { file, inFolder } of shots)
    try {
      const loaded = await loadShot(file);
      entries.push({ loaded, out: await outFor(loaded.shot.name, given, inFolder) });
    } catch (error) {
      entries.push({ error });
    }
  return entries;
}

function withShotName<Given extends Flags>(flags: Given, name: string): Given {
  const named = FILE_FLAGS.flatMap((flag) => (flags[flag] ? [[flag, flags[flag].split(SHOT_TOKEN).join(name)]] : []));
  return { ...flags, ...Object.fromEntries(named) };
}

/** Makes the action of a command from what it does to one shot. One shot's failure does not stop the rest. */
export function forEachShot<Given extends object>(
  act: (loaded: LoadedShot, flags: Given, sharedWindows: () => Windows | undefined) => Promise<void>,
): (places: string | string[], flags: Given & Flags) => Promise<void> {
  return async (places, flags) => {
    const shots = await listShots([places].flat());
    const shared = FILE_FLAGS.find((flag) => flags[flag] && !flags[flag].includes(SHOT_TOKEN));
    if (shared && shots.length > 1)
      throw new InputError(
        undefined,
        `--${shared} names one file, and there are ${shots.length} shots.`,
        `Put ${SHOT_TOKEN} in it, where each one's name belongs.`,
      );
    const entries = await loadShots(shots, flags.out);
    const all = entries.flatMap((entry) => ("loaded" in entry ? entry.loaded : []));
    const windows = once(() => sharedWindows(all.map(({ shot }) => shot)));
    for (const [index, entry] of entries.entries()) {
      if (wasInterrupted()) break;
      try {
        if ("error" in entry) throw entry.error;
        const { loaded } = entry;
        const { name } = loaded.shot;
        const first = all.find(({ shot }) => shot.name === name) as LoadedShot;
        if (first !== loaded && FILE_FLAGS.some((flag) => flags[flag]))
          throw loaded.errorAt(["name"], `${first.file} is also called "${name}".`, "Give one of them another `name`.");
        const out = shots[index].inFolder ? entry.out : flags.out;
        await act(loaded, { ...withShotName(flags, name), out }, () => windows()[all.indexOf(loaded)]);
      } catch (error) {
        reportError(error);
      }
    }
  };
}
