import { Euler, type EulerOrder, Matrix4 } from "three";
import { DEGREE } from "../../../core/math/scalar.ts";

/** A node's property at one moment, if it has it. */
export type Properties = (name: string) => readonly number[] | undefined;

/** FBX lists the axes in the order in which they act, and three in the order in which they multiply. */
const ORDERS: readonly EulerOrder[] = ["ZYX", "YZX", "XZY", "ZXY", "YXZ", "XYZ"];
const IGNORES_PARENT_SCALE = 2;

/** A node's matrix from its parent: T Roff Rp Rpre R Rpost⁻¹ Rp⁻¹ Soff Sp S Sp⁻¹. */
export function localMatrix(own: Properties, parent: Properties | undefined): Matrix4 {
  const matrix = new Matrix4();
  const move = (name: string, sign = 1): void => {
    const [x = 0, y = 0, z = 0] = own(name) ?? [];
    if (x !== 0 || y !== 0 || z !== 0) matrix.multiply(new Matrix4().makeTranslation(sign * x, sign * y, sign * z));
  };
  const turn = (name: string, order = ORDERS[0]): Matrix4 => {
    const [x = 0, y = 0, z = 0] = own(name) ?? [];
    return new Matrix4().makeRotationFromEuler(new Euler(x * DEGREE, y * DEGREE, z * DEGREE, order));
  };
  const scale = (of: Properties): Matrix4 => {
    const [x = 1, y = 1, z = 1] = of("Lcl Scaling") ?? [];
    return new Matrix4().makeScale(x, y, z);
  };

  move("Lcl Translation");
  if (parent && own("InheritType")?.[0] === IGNORES_PARENT_SCALE) matrix.multiply(scale(parent).invert());
  move("RotationOffset");
  move("RotationPivot");
  // The order and the turns before and after count only on a node that switches them on.
  if (own("RotationActive")?.[0])
    matrix
      .multiply(turn("PreRotation"))
      .multiply(turn("Lcl Rotation", ORDERS[own("RotationOrder")?.[0] ?? 0]))
      .multiply(turn("PostRotation").invert());
  else matrix.multiply(turn("Lcl Rotation"));
  move("RotationPivot", -1);
  move("ScalingOffset");
  move("ScalingPivot");
  matrix.multiply(scale(own));
  move("ScalingPivot", -1);
  return matrix;
}
