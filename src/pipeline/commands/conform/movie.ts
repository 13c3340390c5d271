import PQueue from "p-queue";
import type { Sounds } from "../../../animate/speech/sounds.ts";
import { listVoices } from "../../../archive/voices.ts";
import { timebaseOf } from "../../../core/timecode.ts";
import { type AssemblyOptions, assemble, recordTimecode } from "../../../editorial/assemble.ts";
import { encodeMovie } from "../../../editorial/movie.ts";
import { composite } from "../../../editorial/review/composite.ts";
import { openPlate, type Plate, type PlateReader } from "../../../editorial/review/plate.ts";
import type { Display } from "../../../editorial/review/plate-bytes.ts";
import { sizeOfFrame } from "../../../editorial/review/still.ts";
import type { Sequence } from "../../../editorial/sequence.ts";
import { buildSoundtrack } from "../../../editorial/sound/cut.ts";
import { createMix, type Mix } from "../../../editorial/sound/mix.ts";
import { encodePng } from "../../../formats/png.ts";
import type { Output } from "../../../render/frames/pixels.ts";
import type { Shot } from "../../../shot/shot.ts";
import { type PlannedMovie, publishMovie } from "../../guard/movies.ts";

/** A shot that the cut shows. */
export interface ShotInCut {
  readonly shot: Shot;
  readonly output: Output;
  readonly plate?: Plate;
  readonly sounds: Sounds;
  /** The approved version that it is taken from, if it is not the current work. */
  readonly version?: number;
  readonly display: Display;
  /** The folder of the archive that says who speaks when. */
  readonly archive: string;
  readFrame(frame: number): Promise<Buffer>;
}

interface CutMovieOptions extends Omit<AssemblyOptions, "readFrame"> {
  readonly movie: PlannedMovie;
}

async function createMixes(sources: readonly ShotInCut[]): Promise<Map<string, Mix>> {
  const mixes = new Map<string, Mix>();
  for (const { shot, archive, sounds } of sources) {
    const voices = await listVoices(archive, sounds);
    if (voices.length > 0) mixes.set(shot.name, await createMix(voices, sounds));
  }
  return mixes;
}

/** Writes a cut's movie. Each shot is shown as it is in its own movie, tone-mapped and over its plate. */
export async function writeCutMovie(
  sequence: Sequence,
  sources: readonly ShotInCut[],
  wanted: CutMovieOptions,
): Promise<void> {
  const { cut } = sequence;
  const mixes = await createMixes(sources);
  const track = mixes.size > 0 ? buildSoundtrack(sequence, mixes) : undefined;
  // A dissolve reads two shots at once, and may read one plate at two places, so readers take turns.
  const turns = new PQueue({ concurrency: 1 });
  let open: { name: string; plate: PlateReader } | undefined;
  const shown = async (name: string, frame: number): Promise<Uint8Array> => {
    const { output, plate, display, readFrame } = sources.find(({ shot }) => shot.name === name) as ShotInCut;
    const bytes = await readFrame(frame);
    if (output.format === "png" && !output.transparent) return bytes;
    const [width, height] = await sizeOfFrame(bytes);
    if (plate && open?.name !== name) {
      open?.plate.close();
      open = { name, plate: openPlate(plate, [width, height], display) };
    }
    const deep = await composite(bytes, display, plate ? await open?.plate.at(frame) : "black");
    return encodePng({ width, height, pixels: new Uint8Array(deep.map((value) => Math.round(value / 257))) });
  };
  const pictures = assemble(sequence, {
    ...wanted,
    readFrame: ({ name }, frame) => turns.add(() => shown(name, frame)),
  });
  // A timecode track counts no more than 255 frames a second.
  const timecode = timebaseOf(cut.rate) < 256 ? recordTimecode(cut, cut.start) : undefined;
  const pixelAspect = sources[0]?.shot.camera.pixelAspect;
  try {
    const spec = { fps: cut.rate, codec: wanted.movie.facts.codec, timecode, pixelAspect };
    await publishMovie(wanted.movie, (draft) => encodeMovie(pictures, spec, draft, track));
  } finally {
    open?.plate.close();
  }
}
