// A sound as a mouth makes it. Curves are in bytes, so that every machine reads the same ones.

/** `stress` is how much louder than usual the phrase is just then. All run from 0 to 1. */
export const MOUTH = { jaw: 0, open: 1, pucker: 2, wide: 3, closed: 4, affricate: 5, stress: 6 } as const;
export const MOUTH_SIZE = 7;
export const MOUTH_ROWS_A_SECOND = 100;

export interface MouthCurves {
  readonly seconds: number;
  /** `MOUTH_SIZE` values in each, the first at the sound's start and the last at or past its end. */
  readonly rows: Uint8Array;
}

export function sampleMouth(out: Float32Array, { rows }: MouthCurves, seconds: number): void {
  const place = Math.max(0, seconds * MOUTH_ROWS_A_SECOND);
  const row = Math.min(Math.floor(place), rows.length / MOUTH_SIZE - 2);
  const fraction = Math.min(1, place - row);
  for (let k = 0, at = row * MOUTH_SIZE; k < MOUTH_SIZE; k++, at++)
    out[k] = (rows[at] + (rows[at + MOUTH_SIZE] - rows[at]) * fraction) / 255;
}
