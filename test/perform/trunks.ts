import { Vector3 } from "three";

/** The nearest point of a segment. */
function nearestOn([from, to], point) {
  const line = to.clone().sub(from);
  const share = Math.max(0, Math.min(1, point.clone().sub(from).dot(line) / (line.lengthSq() + 1e-12)));
  return from.clone().addScaledVector(line, share);
}

const flat = (point) => new Vector3(point.x, 0, point.z);

/** A posed trunk from above, as a capsule across the chest. It reads the joints and the body's measurements alone. */
export function trunkOf({ joints }, { bellyDepth, seatDepth, chestRadius }) {
  const radius = (bellyDepth + seatDepth) / 2;
  const across = flat(joints.leftUpperArm).sub(flat(joints.rightUpperArm));
  const half = Math.max(0, Math.max(chestRadius, across.length() / 2 + 0.04) - radius);
  const middle = flat(joints.chest).lerp(flat(joints.leftUpperArm).lerp(flat(joints.rightUpperArm), 0.5), 0.5);
  across.normalize();
  return { radius, ends: [half, -half].map((metres) => middle.clone().addScaledVector(across, metres)) };
}

/** Metres by which two trunks overlap. It is negative where they are apart. */
export function overlapOf(a, b) {
  const gaps = [
    ...a.ends.map((end) => nearestOn(b.ends, end).distanceTo(end)),
    ...b.ends.map((end) => nearestOn(a.ends, end).distanceTo(end)),
  ];
  return a.radius + b.radius - Math.min(...gaps);
}

/** Metres by which a point lies inside a trunk, as seen from above. */
export const depthIn = ({ ends, radius }, point) => radius - nearestOn(ends, flat(point)).distanceTo(flat(point));
