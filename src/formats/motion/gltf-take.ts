import type { Animation, AnimationChannel, Node } from "@gltf-transform/core";
import { Matrix4, Quaternion, Vector3 } from "three";
import { InputError } from "../../core/errors.ts";
import { lerp } from "../../core/math/scalar.ts";
import { readGltf } from "../gltf.ts";
import { gltfRig } from "./gltf-rig.ts";
import type { Take } from "./take.ts";
import { chooseTake, hermite, keyAt, takeFromKeys } from "./take-from-keys.ts";

const WIDTHS: Readonly<Record<string, number>> = { translation: 3, rotation: 4, scale: 3 };

export interface Track {
  readonly times: ArrayLike<number>;
  valueAt(seconds: number): number[];
}

const jointChannels = (animation: Animation): AnimationChannel[] =>
  animation.listChannels().filter((channel) => channel.getTargetNode() && WIDTHS[channel.getTargetPath() ?? ""]);

export function trackOf(channel: AnimationChannel, file: string): Track {
  const [sampler, path] = [channel.getSampler(), channel.getTargetPath() as string];
  const refuse = (problem: string): InputError =>
    new InputError(
      { file },
      `The ${path} of the joint ${channel.getTargetNode()?.getName() || "with no name"} ${problem}.`,
      "Mend its keys and export it again.",
    );
  const [times, output] = [sampler?.getInput()?.getArray(), sampler?.getOutput()];
  const interpolation = sampler?.getInterpolation();
  // A cubic key holds its arriving slope, its value and its leaving slope.
  const parts = interpolation === "CUBICSPLINE" ? 3 : 1;
  if (!times?.length || output?.getCount() !== times.length * parts || output.getElementSize() !== WIDTHS[path])
    throw refuse("has keys whose times and values do not match");
  const element = (index: number): number[] => output.getElement(index, []);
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

export function takeOfGltf(
  { document, json }: Awaited<ReturnType<typeof readGltf>>,
  file: string,
  wanted?: string,
): Take {
  const animations = document
    .getRoot()
    .listAnimations()
    .filter((animation) => jointChannels(animation).length > 0);
  const { index, name, takes } = chooseTake(
    animations.map((animation) => animation.getName()),
    wanted,
    file,
  );
  const tracks = new Map<Node, Partial<Record<string, Track>>>();
  for (const channel of jointChannels(animations[index])) {
    const node = channel.getTargetNode() as Node;
    tracks.set(node, { ...tracks.get(node), [channel.getTargetPath() as string]: trackOf(channel, file) });
  }
  const { skeleton, nodes } = gltfRig(document, json, new Set(tracks.keys()), file);
  const localAt = (joint: number, seconds: number): Matrix4 => {
    const node = nodes[joint];
    const { translation, rotation, scale } = tracks.get(node) ?? {};
    return new Matrix4().compose(
      new Vector3().fromArray(translation?.valueAt(seconds) ?? node.getTranslation()),
      new Quaternion().fromArray(rotation?.valueAt(seconds) ?? node.getRotation()).normalize(),
      new Vector3().fromArray(scale?.valueAt(seconds) ?? node.getScale()),
    );
  };
  const keyTimes = [...tracks.values()].flatMap((own) => Object.values(own).map((track) => (track as Track).times));
  return takeFromKeys(skeleton, { name, takes, keyTimes, localAt }, file);
}

/** Reads one animation of a glTF, GLB or VRMA file. */
export async function readGltfTake(bytes: Uint8Array, file: string, wanted?: string): Promise<Take> {
  return takeOfGltf(await readGltf(bytes, file), file, wanted);
}
