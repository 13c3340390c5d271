import type { AnimationChannel } from "@gltf-transform/core";
import { Quaternion } from "three";
import { InputError } from "../../core/errors.ts";
import { lerp, upTo } from "../../core/math/scalar.ts";
import { hermite, keyAt } from "./take-from-keys.ts";

export const WIDTHS: Readonly<Record<string, number>> = { translation: 3, rotation: 4, scale: 3 };

export interface Track {
  readonly times: ArrayLike<number>;
  valueAt(seconds: number): number[];
}

export function trackOf(channel: AnimationChannel, file: string): Track {
  const [sampler, path] = [channel.getSampler(), channel.getTargetPath() as string];
  const refuse = (problem: string): InputError =>
    new InputError(
      { file },
      `The ${path === "weights" ? "track of the morph targets of" : `${path} of the joint`} ${channel.getTargetNode()?.getName() || "with no name"} ${problem}.`,
      "Mend its keys and export it again.",
    );
  const [times, output] = [sampler?.getInput()?.getArray(), sampler?.getOutput()];
  const interpolation = sampler?.getInterpolation();
  // A cubic key holds its arriving slope, its value and its leaving slope.
  const parts = interpolation === "CUBICSPLINE" ? 3 : 1;
  // Morph weights are stored one by one, with a key's worth of them in a row.
  const run =
    path === "weights" ? (channel.getTargetNode()?.getMesh()?.listPrimitives()[0]?.listTargets().length ?? 0) : 1;
  if (
    !times?.length ||
    output?.getCount() !== times.length * parts * run ||
    output.getElementSize() !== (WIDTHS[path] ?? 1)
  )
    throw refuse("has keys whose times and values do not match");
  const element = (index: number): number[] =>
    path === "weights" ? upTo(run).map((k) => output.getScalar(index * run + k)) : output.getElement(index, []);
  for (let key = 0; key < times.length; key++) {
    if (!Number.isFinite(times[key]) || times[key] < times[key - 1]) throw refuse(`has no good time in key ${key + 1}`);
    for (let part = 0; part < parts; part++)
      if (!element(key * parts + part).every(Number.isFinite)) throw refuse(`is not a number in key ${key + 1}`);
  }
  const valueAt = (seconds: number): number[] => {
    const { key, fraction, span } = keyAt(times, seconds);
    const from = element(key * parts + (parts >> 1));
    if (fraction === 0 || interpolation === "STEP") return from;
    const to = element((key + 1) * parts + (parts >> 1));
    if (parts === 3) {
      const [leaving, arriving] = [element(key * 3 + 2), element(key * 3 + 3)];
      return from.map((value, k) => hermite(value, leaving[k] * span, to[k], arriving[k] * span, fraction));
    }
    return path === "rotation"
      ? new Quaternion().fromArray(from).slerp(new Quaternion().fromArray(to), fraction).toArray()
      : from.map((value, k) => lerp(value, to[k], fraction));
  };
  return { times, valueAt };
}
