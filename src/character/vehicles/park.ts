// Stands a user's vehicle on the ground about the origin, facing +Z, in metres.
import { Box3, Matrix4, Vector3 } from "three";
import type { FileSpace } from "../../formats/scene/scene.ts";
import { moveSoup } from "../imported/bake/body/stand.ts";
import type { Soup } from "../imported/bake/soup.ts";
import type { VehicleOptions } from "../imported/casting.ts";

const QUARTER_TURNS = { "+z": 0, "-x": 1, "-z": 2, "+x": 3 };
const UNITS = { metres: 1, centimetres: 0.01, millimetres: 0.001, inches: 0.0254 };
/** Metres. A file's own units are believed where they give a length in the first span, and others in the second. */
const BELIEVED = [1, 30];
const LIKELY = [2.5, 20];
const WIDEST = 4;
const USUAL_LENGTH = 4.5;

export const boxOf = ({ positions }: Soup): Box3 => new Box3().setFromArray(positions);

function metresPerUnit({ x: width, z: length }: Vector3, stated: number, doubts: string[]): number {
  const within = ([low, high]: number[], unit: number): boolean =>
    length * unit >= low && length * unit <= high && width * unit <= WIDEST;
  if (within(BELIEVED, stated)) return stated;
  const [name, unit] = Object.entries(UNITS).find(([, each]) => within(LIKELY, each)) ?? [];
  doubts.push(
    `It is ${+length.toPrecision(3)} units long, which is taken as ${name ?? `${USUAL_LENGTH} m`}. Set \`length\` to settle it.`,
  );
  return unit ?? USUAL_LENGTH / length;
}

/** Moves the soup in place. */
export function park(soup: Soup, space: FileSpace, { front, length }: VehicleOptions, doubts: string[]): void {
  moveSoup(soup, space.axes);
  const { indices } = soup;
  if (space.axes.determinant() < 0)
    for (let at = 0; at < indices.length; at += 3) indices.subarray(at, at + 3).reverse();
  const given = boxOf(soup).getSize(new Vector3());
  const liesAcross = given.x > given.z;
  if (liesAcross && !front)
    doubts.push("It is longest along X, so its front is taken as +x. Set `front` to settle it.");
  const quarters = QUARTER_TURNS[front ?? (liesAcross ? "+x" : "+z")];
  moveSoup(soup, new Matrix4().makeRotationY((quarters * Math.PI) / 2));
  const box = boxOf(soup);
  const size = box.getSize(new Vector3());
  const scale = length === undefined ? metresPerUnit(size, space.metresPerUnit, doubts) : length / size.z;
  const shift = box.getCenter(new Vector3()).setY(box.min.y).multiplyScalar(-scale);
  moveSoup(soup, new Matrix4().makeScale(scale, scale, scale).setPosition(shift));
}
