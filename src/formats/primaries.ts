import { Matrix3, Vector3 } from "three";

/** The CIE x and y of red, green, blue and white. */
export type Primaries = readonly number[];

export const PRIMARIES: Readonly<Record<"rec709" | "acescg", Primaries>> = {
  rec709: [0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329],
  acescg: [0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767],
};

const BRADFORD = new Matrix3(0.8951, 0.2664, -0.1614, -0.7502, 1.7135, 0.0367, 0.0389, -0.0685, 1.0296);

const scaling = ({ x, y, z }: Vector3): Matrix3 => new Matrix3(x, 0, 0, 0, y, 0, 0, 0, z);

/** From RGB to cone responses in which the space's own white is 1, 1, 1. */
function toCones([redX, redY, greenX, greenY, blueX, blueY, x, y]: Primaries): Matrix3 {
  const corners = new Matrix3().fromArray(
    [
      [redX, redY],
      [greenX, greenY],
      [blueX, blueY],
    ].flatMap(([a, b]) => [a, b, 1 - a - b]),
  );
  const white = new Vector3(x / y, 1, (1 - x - y) / y);
  const toXyz = corners.clone().multiply(scaling(white.clone().applyMatrix3(corners.clone().invert())));
  return scaling(white.applyMatrix3(BRADFORD)).invert().multiply(BRADFORD).multiply(toXyz);
}

/** The matrix, by columns, that keeps white white (Bradford's adaptation). Nothing if the two are the same. */
export function conversion(from: Primaries, to: Primaries): readonly number[] | undefined {
  if (from.every((value, i) => Math.abs(value - to[i]) < 1e-4)) return undefined;
  return toCones(to).invert().multiply(toCones(from)).elements;
}

/** Converts pixels in place. Each is `stride` numbers, which begin with red, green and blue. */
export function convertColours(pixels: Float32Array, stride: number, matrix: readonly number[] | undefined): void {
  for (let at = 0; matrix && at < pixels.length; at += stride) {
    const red = pixels[at];
    const green = pixels[at + 1];
    const blue = pixels[at + 2];
    for (let k = 0; k < 3; k++) pixels[at + k] = matrix[k] * red + matrix[3 + k] * green + matrix[6 + k] * blue;
  }
}
