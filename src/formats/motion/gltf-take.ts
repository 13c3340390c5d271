import type { Animation, AnimationChannel, Node } from "@gltf-transform/core";
import { Matrix4, Quaternion, Vector3 } from "three";
import { readGltf } from "../gltf.ts";
import { GltfFace } from "./gltf-face.ts";
import { gltfRig } from "./gltf-rig.ts";
import { type Track, trackOf, widthOf } from "./gltf-track.ts";
import type { Take } from "./take.ts";
import { chooseTake, takeFromKeys } from "./take-from-keys.ts";

export function takeOfGltf(
  { document, json }: Awaited<ReturnType<typeof readGltf>>,
  file: string,
  wanted?: string,
): Take {
  const face = new GltfFace(document, json, file);
  const jointChannels = (animation: Animation): AnimationChannel[] =>
    animation
      .listChannels()
      .filter((channel) => channel.getTargetNode() && widthOf(channel.getTargetPath()) && !face.owns(channel));
  const all = document.getRoot().listAnimations();
  const bodily = all.filter((animation) => jointChannels(animation).length > 0);
  // Those of a face alone come last, so that the default is one that moves the body.
  const animations = [
    ...bodily,
    ...all.filter((each) => !bodily.includes(each) && each.listChannels().some((channel) => face.owns(channel))),
  ];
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
  const { keyTimes: faceTimes, faceFrom } = face.read(animations[index]);
  return takeFromKeys(skeleton, { name, takes, keyTimes: [...keyTimes, ...faceTimes], localAt, faceFrom }, file);
}

/** Reads one animation of a glTF, GLB or VRMA file. */
export async function readGltfTake(bytes: Uint8Array, file: string, wanted?: string): Promise<Take> {
  return takeOfGltf(await readGltf(bytes, file), file, wanted);
}
