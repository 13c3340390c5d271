import { join, resolve } from "node:path";
import { windowsFor } from "../../src/archive/read.ts";
import { InputError } from "../../src/core/errors.ts";
import { formatFrames, secondsAt } from "../../src/core/time.ts";
import { formatTimecode, timebaseOf } from "../../src/core/timecode.ts";
import type { DirectedAgent } from "../../src/direct/agent.ts";
import { QUALITIES } from "../../src/render/staging.ts";
import { framesOf, type LoadedShot } from "../../src/shot/load.ts";
import { parseResolution, type Shot } from "../../src/shot/shot.ts";
import type { JobOptions } from "../api.ts";
import { directingOf } from "./action/directing.ts";
import { codecOf, layersOf, oneOf, outputOf, plateOf } from "./delivery.ts";
import { costumeDoubts } from "./doubts/costumes.ts";
import { overruledFaces } from "./doubts/directions.ts";
import { earlyFrames } from "./doubts/frames.ts";
import { checkMaterials } from "./doubts/materials.ts";
import { cameraOf } from "./inputs/camera.ts";
import { castingOf } from "./inputs/casting.ts";
import { readInputs } from "./inputs/inputs.ts";
import { soundsOf } from "./inputs/sounds.ts";
import { identified, type Job, productIdentity } from "./job.ts";
import { stagingOf } from "./staging.ts";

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
  const quality = oneOf(options.quality ?? "preview", QUALITIES, "a quality");
  const [output, codec, layers] = [outputOf(loaded, options), codecOf(loaded, options), layersOf(loaded)];
  const { movie = true } = options;
  const plate = movie && output.transparent ? await plateOf(loaded, frames) : undefined;
  const [batchSize, chunk] = [
    whole(options.batchSize ?? DEFAULT_BATCH_SIZE, "--batch-size"),
    whole(options.chunk ?? DEFAULT_CHUNK, "--chunk"),
  ];

  const { name } = shot;
  await checkMaterials(loaded);
  const [casting, inputs] = [await castingOf(loaded), await readInputs(loaded)];
  const { camera, warnings: cameraWarnings } = await cameraOf(loaded, resolution, output.format === "exr");
  const asked = { resolution, quality, camera, output, proxy: options.proxy ?? false };
  const staging = { ...(await stagingOf(loaded, inputs, casting, asked)), sounds: await soundsOf(loaded) };
  const { script, archiveKey, agents, warnings } = await directingOf(loaded, inputs, casting, batchSize);
  const job = identified({
    product: productIdentity(),
    name,
    out: resolve(options.out ?? join("out", name)),
    script,
    staging,
    archiveKey,
    windows: windowsFor(secondsAt(shot, frames[0]), secondsAt(shot, frames[frames.length - 1])),
    agents: agents.length,
    batchSize,
    frames: formatFrames(frames),
    chunk,
    layers,
    originTimecode: shot.timecode,
    movie,
    codec,
    plate,
    timecode: movieTimecode(shot, frames),
    force: options.force ?? false,
    reuse: options.reuse === undefined ? undefined : resolve(options.reuse),
  });
  return {
    job,
    agents,
    warnings: [
      ...(casting.warnings ?? []),
      ...inputs.warnings,
      ...cameraWarnings,
      ...warnings,
      ...overruledFaces(loaded),
      ...earlyFrames(loaded, frames[0]),
      ...costumeDoubts(loaded, casting, agents),
    ],
  };
}
