import type { AnimationChannel, AnimationSampler } from "@gltf-transform/core";
import { Quaternion } from "three";
import { InputError } from "../../core/errors.ts";
import { lerp, upTo } from "../../core/math/scalar.ts";
import { hermite, keyAt } from "./take-from-keys.ts";

const WIDTHS: ReadonlyMap<string, number> = new Map(Object.entries({ translation: 3, rotation: 4, scale: 3 }));

export interface Track {
  readonly times: ArrayLike<number>;
  valueAt(seconds: number): number[];
}

/** What a sampler drives: a node's translation, rotation or scale, or else `run` single numbers. */
interface Driven {
  readonly path: string;
  readonly run?: number;
}

export const widthOf = (path: string | null): number | undefined => WIDTHS.get(path ?? "");

export function trackOf(channel: AnimationChannel, file: string): Track {
  const [node, path] = [channel.getTargetNode(), channel.getTargetPath() as string];
  const owner = path === "weights" ? "track of the morph targets of" : `${path} of the joint`;
  const run = path === "weights" ? (node?.getMesh()?.listPrimitives()[0]?.listTargets().length ?? 0) : 1;
  return samplerTrack(channel.getSampler(), { path, run }, `The ${owner} ${node?.getName() || "with no name"}`, file);
}

/** `subject` begins the sentence of an error. */
export function samplerTrack(
  sampler: AnimationSampler | null | undefined,
  { path, run = 1 }: Driven,
  subject: string,
  file: string,
): Track {
  const refuse = (problem: string): InputError =>
    new InputError({ file }, `${subject} ${problem}.`, "Mend its keys and export it again.");
  const [times, output] = [sampler?.getInput()?.getArray(), sampler?.getOutput()];
  const interpolation = sampler?.getInterpolation();
  // A cubic key holds its arriving slope, its value and its leaving slope.
  const parts = interpolation === "CUBICSPLINE" ? 3 : 1;
  if (
    !times?.length ||
    output?.getCount() !== times.length * parts * run ||
    output.getElementSize() !== (widthOf(path) ?? 1)
  )
    throw refuse("has keys whose times and values do not match");
  // Morph weights are stored one by one, with a key's worth of them in a row.
  const element = (index: number): number[] =>
    widthOf(path) ? output.getElement(index, []) : upTo(run).map((k) => output.getScalar(index * run + k));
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
