import { Matrix4, Quaternion, Vector3 } from "three";

export const X: Readonly<Vector3> = new Vector3(1, 0, 0);
export const Y: Readonly<Vector3> = new Vector3(0, 1, 0);
export const Z: Readonly<Vector3> = new Vector3(0, 0, 1);

function basis(main: Vector3, hint: Vector3): Quaternion {
  const x = main.clone().normalize();
  const z = x.clone().cross(hint).normalize();
  return new Quaternion().setFromRotationMatrix(new Matrix4().makeBasis(x, z.clone().cross(x), z));
}

/** The turn that takes `main` exactly onto `toMain`, and `hint` as near to `toHint` as that allows. */
export function aligning(main: Vector3, hint: Vector3, toMain: Vector3, toHint: Vector3): Quaternion {
  return basis(toMain, toHint).multiply(basis(main, hint).invert()).normalize();
}

export function turnAbout(axis: Vector3, radians: number): Quaternion {
  return new Quaternion().setFromAxisAngle(axis, radians);
}

export function turned(vector: Vector3, turn: Quaternion): Vector3 {
  return vector.clone().applyQuaternion(turn);
}

export function unturned(vector: Vector3, turn: Quaternion): Vector3 {
  return vector.clone().applyQuaternion(turn.clone().invert());
}

export function between(from: Vector3, to: Vector3): Vector3 {
  return to.clone().sub(from);
}

export function sumOf(vectors: readonly Vector3[]): Vector3 {
  return vectors.reduce((sum, vector) => sum.add(vector), new Vector3());
}
