import { join, resolve } from "node:path";
import { clipHash, loadClip } from "../../src/animate/clip-store.ts";
import { sourceOf } from "../../src/animate/shelf.ts";
import { isLayer, useKey } from "../../src/animate/timeline/program.ts";
import { windowsFor } from "../../src/archive/read.ts";
import { InputError } from "../../src/core/errors.ts";
import { hashData } from "../../src/core/storage/hash.ts";
import { suggest } from "../../src/core/suggest.ts";
import { codeHash } from "../../src/core/system/product.ts";
import { formatFrames, secondsAt } from "../../src/core/time.ts";
import { formatTimecode, timebaseOf } from "../../src/core/timecode.ts";
import type { DirectedAgent, Script } from "../../src/direct/direct.ts";
import { QUALITIES, type Quality } from "../../src/render/staging.ts";
import { framesOf, type LoadedShot } from "../../src/shot/load.ts";
import { parseResolution, type Shot } from "../../src/shot/shot.ts";
import { type Inputs, readInputs } from "./inputs.ts";
import { identified, type Job, productIdentity } from "./job.ts";
import { drivingClips, simulate } from "./simulate.ts";

export interface JobOptions {
  /** By default `out/NAME`. */
  readonly out?: string;
  /** In place of the shot's cut, such as `1001-1100x2,1200`. */
  readonly frames?: string | number;
  /** Such as `960x540`. */
  readonly resolution?: string;
  readonly quality?: Quality;
  /** Agents in each batch of the archive. */
  readonly batchSize?: number;
  /** Frames in each task. */
  readonly chunk?: number;
  readonly movie?: boolean;
  /** Redraws everything, and replaces frames of another quality or resolution. */
  readonly force?: boolean;
  /** An earlier version's output folder, whose good tiles are taken. It is left as it is. */
  readonly reuse?: string;
}

export interface Prepared {
  readonly job: Job;
  readonly agents: readonly DirectedAgent[];
  readonly warnings: readonly string[];
}

const DEFAULT_BATCH_SIZE = 500;
const DEFAULT_CHUNK = 8;

function whole(value: number, flag: string): number {
  if (Number.isInteger(value) && value >= 1) return value;
  throw new InputError(undefined, `${flag} is ${value}.`, "It must be a whole number from 1 up.");
}

/** Hashes what decides who goes where and plays what by name. Clothes, clips' contents and the camera are not in it. */
function archiveKeyOf(script: Script, { clips, set }: Inputs, batchSize: number): string {
  const driving = drivingClips(script).map((use) => clipHash(sourceOf(clips, use)));
  const characters =
    driving.length > 0
      ? script.characters
      : Object.entries(script.characters).map(([name, { seed, sex, age, height, bmi }]) => [
          name,
          seed,
          sex,
          age,
          height,
          bmi,
        ]);
  const grounds = set.filter(({ roles }) => roles.includes("ground")).map(({ asset }) => asset.hash);
  return hashData([
    codeHash("paths"),
    { ...script, characters, crowds: Object.entries(script.crowds) },
    driving,
    grounds,
    batchSize,
  ]);
}

/** Imports each clip as the agents use it, and says where a clip and a crowd do not suit each other. */
async function checkUses(
  { shot, errorAt }: LoadedShot,
  { clips }: Inputs,
  agents: readonly DirectedAgent[],
): Promise<string[]> {
  const [seen, warnings] = [new Set<string>(), [] as string[]];
  for (const { id, program } of agents)
    for (const cue of program.cues) {
      const crowd = id.slice(0, id.indexOf("/"));
      if (seen.has(`${crowd}/${useKey(cue)}`)) continue;
      seen.add(`${crowd}/${useKey(cue)}`);
      const {
        clip: { gait },
      } = await loadClip(sourceOf(clips, cue)).catch((error) => {
        throw error instanceof InputError
          ? errorAt(["crowds", crowd], `The clip "${cue.clip}", as this crowd plays it: ${error.problem}`, error.remedy)
          : error;
      });
      if (gait && !program.pace && !isLayer(cue))
        warnings.push(`The crowd "${crowd}" plays "${cue.clip}" but has no \`move\`, so it steps on the spot.`);
      if (!gait && shot.crowds[crowd].move?.speed === "clip" && cue.start === undefined && !isLayer(cue))
        throw errorAt(
          ["crowds", crowd, "move", "speed"],
          `The clip "${cue.clip}" does not travel, so it has no speed.`,
          "Give a speed, or set `travel: true` on the clip.",
        );
    }
  for (const name of ["walk", "run"])
    if (
      Object.hasOwn(clips, name) &&
      agents.some(({ program }) => program.pace) &&
      !(await loadClip(clips[name])).clip.gait
    )
      throw errorAt(
        ["clips", name],
        `Movers fall back on the clip "${name}", but no strides were found in it.`,
        "Rename it, or set `travel: true` on it.",
      );
  return warnings;
}

/** A timecode track counts on without gaps, from midnight, at no more than 255 frames a second. */
function movieTimecode({ timecode, origin, fps }: Shot, frames: readonly number[]): string | undefined {
  const count = timecode.count + frames[0] - origin;
  const unbroken = frames[frames.length - 1] - frames[0] === frames.length - 1;
  return unbroken && count >= 0 && timebaseOf(fps) < 256 ? formatTimecode({ ...timecode, count }, fps) : undefined;
}

/** Checks a shot and everything it names, and describes the job that would render it. Nothing is written. */
export async function prepareJob(loaded: LoadedShot, options: JobOptions): Promise<Prepared> {
  const { shot } = loaded;
  const frames = framesOf(
    options.frames ?? shot.frames,
    shot,
    (problem, remedy) => new InputError(undefined, `--frames: ${problem}`, remedy),
  );
  const resolution = options.resolution === undefined ? shot.resolution : parseResolution(options.resolution);
  if ("problem" in resolution) throw new InputError(undefined, resolution.problem, resolution.remedy);
  const { quality = "preview" } = options;
  if (!QUALITIES.includes(quality))
    throw new InputError(undefined, `"${quality}" is not a quality.`, suggest(quality, QUALITIES));
  const [batchSize, chunk] = [
    whole(options.batchSize ?? DEFAULT_BATCH_SIZE, "--batch-size"),
    whole(options.chunk ?? DEFAULT_CHUNK, "--chunk"),
  ];

  const inputs = await readInputs(loaded);
  const { seed, origin, fps, characters, paths, crowds, edits, camera, look, name } = shot;
  const script: Script = { seed, origin, fps, characters, paths, crowds, edits };
  const { agents, warnings } = await simulate(script, inputs.clips, loaded.errorAt);
  const unavoided = Object.keys(crowds)
    .filter((crowd) => crowds[crowd].move?.avoid)
    .map(
      (crowd) =>
        `The crowd "${crowd}" asks to avoid others, but agents keep to their lines and may pass through each other.`,
    );
  const job = identified({
    product: productIdentity(),
    name,
    out: resolve(options.out ?? join("out", name)),
    script,
    staging: { origin, fps, resolution, camera, look, characters, quality, clips: inputs.clips, set: inputs.set },
    archiveKey: archiveKeyOf(script, inputs, batchSize),
    windows: windowsFor(secondsAt(shot, frames[0]), secondsAt(shot, frames[frames.length - 1])),
    agents: agents.length,
    batchSize,
    frames: formatFrames(frames),
    chunk,
    movie: options.movie ?? true,
    timecode: movieTimecode(shot, frames),
    force: options.force ?? false,
    reuse: options.reuse === undefined ? undefined : resolve(options.reuse),
  });
  return {
    job,
    agents,
    warnings: [...inputs.warnings, ...warnings, ...(await checkUses(loaded, inputs, agents)), ...unavoided],
  };
}
