import { join } from "node:path";

/** Where a shot's files lie in its output folder. All under `.work` can be made again, and may be deleted between jobs. */
export class Layout {
  readonly work: string;
  readonly archive: string;
  readonly frames: string;
  readonly movie: string;
  /** What belongs to this shot alone, where several share a folder. */
  readonly own: string;

  constructor(
    readonly out: string,
    private readonly name: string,
  ) {
    this.work = join(out, ".work");
    this.archive = join(out, "archive", name);
    this.frames = join(out, "frames");
    this.movie = join(out, `${name}.mp4`);
    this.own = join(this.work, "shots", name);
  }

  frame(number: number): string {
    return join(this.frames, `${this.name}.${number < 0 ? "-" : ""}${String(Math.abs(number)).padStart(4, "0")}.png`);
  }

  /** The number of a file in `frames`, if it is one of this shot's. */
  frameNumber(file: string): number | undefined {
    const digits = file.startsWith(`${this.name}.`) ? /^(-?\d+)\.png$/.exec(file.slice(this.name.length + 1)) : null;
    return digits ? Number(digits[1]) : undefined;
  }

  job(id: string): string {
    return join(this.own, "jobs", `${id}.json`);
  }

  snapshot(hash: string): string {
    return join(this.own, "inputs", hash);
  }

  simulation(key: string, batch: number): string {
    return join(this.own, "simulation", `${key}.${batch}`);
  }

  /** Some of a frame's tiles, drawn by one of several workers. */
  part(frame: number, part: number): string {
    return join(this.own, "parts", `${frame}.${part}.png`);
  }

  /** Notes that a file was found good for certain inputs, which spares the next job from looking again. */
  receipt(what: number | "movie"): string {
    return join(this.own, "receipts", String(what));
  }
}
