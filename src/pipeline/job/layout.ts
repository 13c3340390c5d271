import { basename, join } from "node:path";
import { hashBytes } from "../../core/storage/hash.ts";
import { movieEnding } from "../../editorial/movie.ts";
import type { Codec, Format } from "../../shot/schema/output.ts";

/** Picks one of a shot's sequences of frames, and one of its movies. */
export interface LayoutVariant {
  readonly format?: Format;
  readonly codec?: Codec;
  readonly layer?: string;
  /** The frames of a movie that is named after them. */
  readonly partialFrames?: string;
}

export const padFrame = (frame: number): string => `${frame < 0 ? "-" : ""}${String(Math.abs(frame)).padStart(4, "0")}`;

const LONGEST_LIST = 40;

function nameOfList(frames: string): string {
  const name = frames.replace(/[^\dx-]+/g, "_");
  return name.length <= LONGEST_LIST ? name : `${name.slice(0, LONGEST_LIST - 9)}_${hashBytes(frames).slice(0, 8)}`;
}

/**
 * Where a shot's files lie in its output folder. All under `.work` can be made again, and may be deleted between jobs.
 */
export class Layout {
  readonly work: string;
  readonly archive: string;
  readonly frames: string;
  readonly movie: string;
  /** Holds a folder for each approved version. Nothing in it can be made again. */
  readonly versions: string;
  /** The working folder of this shot, since several shots may share an output folder. */
  readonly shotWork: string;
  private readonly ending: string;
  /** Sets a layer's files apart from the whole picture's. */
  private readonly layer: string;

  constructor(
    readonly out: string,
    private readonly name: string,
    { format = "png", codec = "h264", layer, partialFrames }: LayoutVariant = {},
  ) {
    this.ending = `.${format}`;
    this.layer = layer === undefined ? "" : `${layer}.`;
    this.work = join(out, ".work");
    this.archive = join(out, "archive", name);
    this.versions = join(out, "versions", name);
    this.frames = join(out, "frames");
    this.movie = join(
      out,
      `${name}.${partialFrames === undefined ? "" : `${nameOfList(partialFrames)}.`}${movieEnding(codec)}`,
    );
    this.shotWork = join(this.work, "shots", name);
  }

  frame(number: number): string {
    return join(this.frames, `${this.name}.${this.layer}${padFrame(number)}${this.ending}`);
  }

  /** The number of the frame that has that file name, if it is one of this sequence's. */
  numberOf(fileName: string): number | undefined {
    const number = Number(/\.(-?\d+)\.\w+$/.exec(fileName)?.[1]);
    return Number.isInteger(number) && basename(this.frame(number)) === fileName ? number : undefined;
  }

  /** Holds an EXR frame's manifest of agents, if that is too long for its header. */
  sidecar(number: number): string {
    return join(this.frames, `${basename(this.frame(number), this.ending)}.manifest.json`);
  }

  job(id: string): string {
    return join(this.shotWork, "jobs", `${id}.json`);
  }

  snapshot(hash: string): string {
    return join(this.shotWork, "inputs", hash);
  }

  simulation(key: string, batch: number): string {
    return join(this.shotWork, "simulation", `${key}.${batch}`);
  }

  /** Some of a frame's tiles, drawn by one of several workers. */
  share(frame: number, share: number): string {
    return join(this.shotWork, "parts", `${this.layer}${frame}.${share}${this.ending}`);
  }

  /** Something that the folder remembers of the shot's last render. */
  note(name: string): string {
    return join(this.shotWork, "receipts", `${name}.json`);
  }

  /** Records the key that a frame or movie was last found good for, so that the next job need not check it again. */
  receipt(what: number | "movie"): string {
    return join(this.shotWork, "receipts", what === "movie" ? basename(this.movie) : `${this.layer}${what}`);
  }
}
