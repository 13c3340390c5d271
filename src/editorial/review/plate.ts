// The pictures that a review movie shows behind the frames. They are read where they lie, and never copied into a job.
import { basename, dirname, extname, join } from "node:path";
import { toSrgb } from "../../core/colour.ts";
import { InputError, messageOf } from "../../core/errors.ts";
import { readInput } from "../../core/storage/files.ts";
import { sharp } from "../../core/system/sharp.ts";
import { readFloatPicture } from "../../formats/float-picture.ts";
import { PRIMARIES } from "../../formats/primaries.ts";
import type { ColorSpace } from "../../shot/schema/output.ts";
import type { Resolution } from "../../shot/shot.ts";
import { MovieReader } from "./movie-reader.ts";

export interface Plate {
  readonly kind: "still" | "sequence" | "movie";
  /** A sequence's name has a run of `#`, or `%04d`, for its number. */
  readonly file: string;
  /** The shot's frame, less the plate's. */
  readonly offset: number;
  readonly colorSpace?: ColorSpace;
}

/** Exposes and tone-maps the linear pixel at that place, as the renderer does for PNG frames. */
export type Display = (rgb: Float32Array, at: number) => void;

export const FLOAT_PLATES = [".exr", ".hdr"];
export const PICTURE_PLATES = [".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ...FLOAT_PLATES];
export const MOVIE_PLATES = [".mov", ".mp4", ".m4v", ".mxf", ".mkv", ".webm", ".avi"];

/** The last of its kind in a name. */
export const FRAME_MARK = /(#+|%0?(\d?)d)(?!.*(#|%\d*d))/;

export function plateFileAt({ kind, file, offset }: Plate, frame: number): string {
  if (kind !== "sequence") return file;
  const number = frame - offset;
  const name = basename(file).replace(FRAME_MARK, (mark, _, width) => {
    const digits = mark.startsWith("#") ? mark.length : Number(width);
    return (number < 0 ? "-" : "") + String(Math.abs(number)).padStart(digits, "0");
  });
  return join(dirname(file), name);
}

/** A plate of another shape is scaled to cover the frame, and cropped about its centre. */
export async function readPlatePicture(
  plate: Plate,
  frame: number,
  size: Resolution,
  display: Display,
): Promise<Uint8Array> {
  const file = plateFileAt(plate, frame);
  const bytes = await readInput(file);
  const opened = () => {
    if (!FLOAT_PLATES.includes(extname(file).toLowerCase())) return sharp(bytes).rotate().flatten();
    const { width, height, rgb } = readFloatPicture(bytes, file, PRIMARIES[plate.colorSpace ?? "rec709"]);
    for (let at = 0; at < rgb.length; at += 3) display(rgb, at);
    const pixels = new Uint8ClampedArray(rgb.map((value) => toSrgb(value) * 255));
    return sharp(pixels, { raw: { width, height, channels: 3 } });
  };
  try {
    return await opened()
      .resize(size[0], size[1], { fit: "cover" })
      .toColourspace("srgb")
      .raw({ depth: "uchar" })
      .toBuffer();
  } catch (error) {
    if (error instanceof InputError) throw error;
    const cause = messageOf(error)
      .split("\n")[0]
      .replace(/[.:\s]+$/, "");
    throw new InputError({ file }, `It cannot be read as a picture: ${cause}.`, "Copy or export it again.");
  }
}

export interface PlateReader {
  /** sRGB bytes. Frames in rising order are quickest. */
  at(frame: number): Promise<Uint8Array>;
  close(): void;
}

export function openPlate(plate: Plate, size: Resolution, display: Display): PlateReader {
  const movie = plate.kind === "movie" ? new MovieReader(plate.file, size) : undefined;
  let still: Promise<Uint8Array> | undefined;
  return {
    at(frame) {
      if (movie) return movie.at(frame - plate.offset);
      if (!still || plate.kind === "sequence") still = readPlatePicture(plate, frame, size, display);
      return still;
    },
    close: () => movie?.close(),
  };
}
