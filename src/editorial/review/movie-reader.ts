import { InputError } from "../../core/errors.ts";
import type { Resolution } from "../../shot/shot.ts";
import { readMovie } from "../ffmpeg.ts";

/** Counted from the movie's packets, without decoding them. */
export async function countFrames(file: string): Promise<number> {
  let listing = "";
  for await (const chunk of readMovie(file, ["-c", "copy", "-f", "framecrc"])) listing += chunk;
  // A packet with the flag 4 is there only for others to be decoded from.
  return listing.split("\n").filter((line) => /^\d/.test(line) && !/F=0x[4-7]\b/.test(line)).length;
}

async function* picturesOf(file: string, first: number, [width, height]: Resolution): AsyncGenerator<Uint8Array> {
  const fitted = `scale=${width}:${height}:force_original_aspect_ratio=increase:flags=bicubic+accurate_rnd+full_chroma_int`;
  // At one picture a second, none is dropped or repeated. The option that says so has changed its name in ffmpeg.
  const filters = `select=gte(n\\,${first}),settb=1,setpts=N,${fitted},format=rgb24,crop=${width}:${height}`;
  let [picture, filled] = [Buffer.alloc(width * height * 3), 0];
  for await (const chunk of readMovie(file, ["-vf", filters, "-r", "1", "-f", "rawvideo"]))
    for (let at = 0; at < chunk.length; ) {
      const copied = chunk.copy(picture, filled, at);
      [at, filled] = [at + copied, filled + copied];
      if (filled < picture.length) continue;
      yield picture;
      [picture, filled] = [Buffer.alloc(picture.length), 0];
    }
}

/** Gives a movie's pictures by number, whatever their times. To go back, it starts again. */
export class MovieReader {
  private pictures: AsyncGenerator<Uint8Array> | undefined;
  private last: Uint8Array | undefined;
  private next = 0;

  constructor(
    private readonly file: string,
    private readonly size: Resolution,
  ) {}

  async at(number: number): Promise<Uint8Array> {
    if (!this.pictures || number < this.next - 1) {
      this.close();
      [this.pictures, this.next] = [picturesOf(this.file, number, this.size), number];
    }
    for (; this.next <= number; this.next++) this.last = (await this.pictures.next()).value;
    if (this.last && number >= 0) return this.last;
    throw new InputError(
      { file: this.file },
      `It has no picture ${number}.`,
      "Set the plate's `offset`, or copy it again.",
    );
  }

  close(): void {
    void this.pictures?.return(undefined);
  }
}
