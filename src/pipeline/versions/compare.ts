// Says which inputs, agents and tiles differ between two versions, and makes a movie that shows it.

import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../core/errors.ts";
import { isMapping, valueIn } from "../../core/mapping.ts";
import { yieldToSignals } from "../../core/system/interruption.ts";
import { encodeMovie } from "../../editorial/movie.ts";
import { comparisonSizeOf, drawComparison, findDifference, panelSizeOf } from "../../editorial/review/comparison.ts";
import { decodeStill } from "../../editorial/review/still.ts";
import type { Picture } from "../../formats/png.ts";
import { formatPath, type KeyPath } from "../../shot/explain.ts";
import type { LoadedShot } from "../../shot/load.ts";
import type { Resolution } from "../../shot/shot.ts";
import type { Listeners } from "../api.ts";
import type { FolderTools } from "../commands/runners.ts";
import { checkShot } from "../guard/folder.ts";
import { checkMovie, type PlannedMovie, publishMovie } from "../guard/movies.ts";
import { withShotProtected } from "../guard/named-files.ts";
import { Layout } from "../job/layout.ts";
import { listVersionNumbers, readVersion } from "./record.ts";
import { type ComparedSide, openVersionSide, withWorkSide } from "./sides.ts";

export interface CompareOptions extends Listeners {
  /** The shot's output folder, in full. */
  readonly out: string;
  /** By default the latest version. */
  readonly from?: number;
  /** By default the current work. */
  readonly to?: number;
  readonly movie?: boolean;
  /** The movie's file. By default it lies in the output folder, and is named after both sides. */
  readonly output?: string;
}

export interface Changes {
  readonly changed: readonly string[];
  readonly added: readonly string[];
  readonly removed: readonly string[];
}

export interface Comparison {
  readonly shot: string;
  readonly from: string;
  readonly to: string;
  /** Files, by their paths from the shot's folder. */
  readonly inputs: Changes;
  /** The shot's keys and the render's flags that differ, and `crowdfarm` if the release does. */
  readonly keys: readonly string[];
  /** Those who can touch a frame that both sides have. */
  readonly agents: Changes;
  /** The tiles whose pixels differ, by rows from the top left, for each frame that has any. */
  readonly frames: readonly { readonly frame: number; readonly tiles: readonly number[] }[];
  readonly tiles: number;
  /** The frames that only one side has. */
  readonly unmatched: readonly number[];
  readonly movie?: string;
}

function differingKeys(one: unknown, other: unknown, path: KeyPath = []): string[] {
  if (!isMapping(one) || !isMapping(other)) return isDeepStrictEqual(one, other) ? [] : [formatPath(path)];
  return Object.keys({ ...one, ...other }).flatMap((key) =>
    differingKeys(valueIn(one, key), valueIn(other, key), [...path, key]),
  );
}

/** Gathers names from pairs of maps. One that is on both sides anywhere is never `added` or `removed`. */
class ChangeTally {
  private readonly before = new Set<string>();
  private readonly after = new Set<string>();
  private readonly differing = new Set<string>();

  add<T>(before: ReadonlyMap<string, T>, after: ReadonlyMap<string, T>): this {
    for (const name of before.keys()) this.before.add(name);
    for (const name of after.keys()) this.after.add(name);
    for (const name of [...before.keys(), ...after.keys()])
      if (before.get(name) !== after.get(name)) this.differing.add(name);
    return this;
  }

  get changes(): Changes {
    const names = [...this.differing].sort();
    return {
      changed: names.filter((name) => this.before.has(name) && this.after.has(name)),
      added: names.filter((name) => !this.before.has(name)),
      removed: names.filter((name) => !this.after.has(name)),
    };
  }
}

type Sides = readonly [ComparedSide, ComparedSide];

async function stillOf({ pictures, read, display }: ComparedSide, frame: number): Promise<Picture | undefined> {
  const file = pictures.get(frame);
  return file && decodeStill(await read(file), display);
}

function planMovie(name: string, [from, to]: Sides, panel: Resolution, { out, output }: CompareOptions): PlannedMovie {
  const picture = { quality: "draft", resolution: comparisonSizeOf(panel), proxy: false, transparent: false } as const;
  return {
    file: resolve(output ?? join(out, `${name}.${from.label}-${to.label}.mp4`)),
    facts: { ...picture, subject: "comparison", codec: "h264" },
    force: output !== undefined,
  };
}

async function compareSides({ shot }: LoadedShot, sides: Sides, options: CompareOptions): Promise<Comparison> {
  const [from, to] = sides;
  const numbers = [...new Set([...from.pictures.keys(), ...to.pictures.keys()])].sort((a, b) => a - b);
  const agents = new ChangeTally();
  const frames: Comparison["frames"][number][] = [];
  const unmatched = numbers.filter((frame) => !from.pictures.has(frame) || !to.pictures.has(frame));

  /** Notes what differs in a frame, and gives what the movie shows of it. */
  const compareFrame = async (frame: number) => {
    await yieldToSignals(options.signal);
    const [earlier, later] = await Promise.all(sides.map((side) => stillOf(side, frame)));
    const difference = earlier && later && (await findDifference(earlier, later));
    if (difference?.tiles.length) frames.push({ frame, tiles: difference.tiles });
    const [before, after] = difference ? await Promise.all(sides.map((side) => side.agentsIn(frame))) : [];
    if (before && after) agents.add(before, after);
    const shown = [
      { label: from.label, picture: earlier },
      { label: to.label, picture: later },
    ] as const;
    return { shown, difference };
  };
  async function* drawAll(panel: Resolution): AsyncGenerator<Uint8Array> {
    for (const frame of numbers) {
      const { shown, difference } = await compareFrame(frame);
      yield drawComparison(frame, shown, difference, panel);
    }
  }

  let movie: string | undefined;
  if (options.movie ?? true) {
    const [first] = to.pictures.keys();
    const panel = panelSizeOf((await stillOf(to, first)) as Picture);
    const planned = planMovie(shot.name, sides, panel, options);
    const spec = { fps: shot.fps, codec: "h264", pixelAspect: shot.camera.pixelAspect } as const;
    await checkMovie(planned);
    await publishMovie(planned, (draft) => encodeMovie(drawAll(panel), spec, draft));
    movie = planned.file;
  } else for (const frame of numbers) await compareFrame(frame);

  const inputsOf = ({ inputs }: ComparedSide) => new Map(Object.entries(inputs));
  const flagsOf = ({ flags }: ComparedSide) => ({ quality: "preview", ...flags });
  return {
    shot: shot.name,
    from: from.label,
    to: to.label,
    inputs: new ChangeTally().add(inputsOf(from), inputsOf(to)).changes,
    keys: [
      ...differingKeys(from.keys, to.keys),
      ...differingKeys(flagsOf(from), flagsOf(to)).map((flag) => `--${flag.replace(/[A-Z]/g, "-$&").toLowerCase()}`),
      ...(from.release === to.release ? [] : ["crowdfarm"]),
    ],
    agents: agents.changes,
    frames,
    tiles: frames.reduce((sum, { tiles }) => sum + tiles.length, 0),
    unmatched,
    movie,
  };
}

export function compareVersions(tools: FolderTools, loaded: LoadedShot, options: CompareOptions): Promise<Comparison> {
  const { out, output, to } = options;
  const { name } = loaded.shot;
  return withShotProtected(loaded, async () => {
    if (output !== undefined && !/\.mp4$/i.test(output))
      throw new InputError(undefined, `A comparison cannot be written as ${output}.`, "End its name with .mp4.");
    const layout = new Layout(out, name);
    await checkShot({ out, name, source: loaded.file, force: false });
    const first = await readVersion(layout, options.from ?? (await listVersionNumbers(layout)).at(-1) ?? 1);
    const compareWith = async (side: ComparedSide): Promise<Comparison> =>
      compareSides(loaded, [await openVersionSide(first), side], options);
    if (to === undefined) return withWorkSide(tools.withArchive, loaded, options, compareWith);
    return compareWith(await openVersionSide(await readVersion(layout, to)));
  });
}
