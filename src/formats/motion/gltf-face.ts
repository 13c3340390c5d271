// The face in a glTF animation: morph targets' weights, and the nodes that carry a VRMA's expressions and gaze.
import type { Animation, AnimationChannel, Document, JSONDocument, Node } from "@gltf-transform/core";
import { Quaternion, Vector3 } from "three";
import { type Track, trackOf } from "./gltf-track.ts";
import type { FaceCurves } from "./take.ts";

type Carriers = Readonly<Record<string, { readonly node?: number } | null>>;

interface VrmAnimation {
  readonly expressions?: { readonly preset?: Carriers; readonly custom?: Carriers };
  readonly lookAt?: { readonly node?: number };
}

export class GltfFace {
  /** A VRMA keeps an expression's weight as the X of a node's translation. */
  private readonly expressions: readonly (readonly [string, Node | undefined])[];
  /** And the gaze as a node's rotation of +Z. */
  private readonly gaze: Node | undefined;

  constructor(
    document: Document,
    json: JSONDocument["json"],
    private readonly file: string,
  ) {
    const { expressions, lookAt } = (json.extensions?.VRMC_vrm_animation ?? {}) as VrmAnimation;
    const nodes = document.getRoot().listNodes();
    this.expressions = Object.entries({ ...expressions?.custom, ...expressions?.preset }).map(([name, carrier]) => [
      name,
      nodes[carrier?.node ?? -1],
    ]);
    this.gaze = nodes[lookAt?.node ?? -1];
  }

  /** Whether the channel moves the face, and so no joint. */
  owns(channel: AnimationChannel): boolean {
    const node = channel.getTargetNode();
    if (!node) return false;
    if (channel.getTargetPath() === "weights")
      return Boolean(node.getMesh()?.listPrimitives()[0]?.listTargets().length);
    return node === this.gaze || this.expressions.some(([, carrier]) => carrier === node);
  }

  read(animation: Animation): { keyTimes: ArrayLike<number>[]; faceFrom(start: number): FaceCurves | undefined } {
    const [named, tracks] = [new Map<string, [Track, number]>(), [] as Track[]];
    let gaze: Track | undefined;
    for (const channel of animation.listChannels().filter((each) => this.owns(each))) {
      const [node, path, track] = [
        channel.getTargetNode() as Node,
        channel.getTargetPath(),
        trackOf(channel, this.file),
      ];
      tracks.push(track);
      if (path === "rotation" && node === this.gaze) gaze = track;
      if (path === "translation")
        for (const [name, carrier] of this.expressions) if (carrier === node) named.set(name, [track, 0]);
      // The teeth and lashes often repeat the head's targets, and each name counts once.
      if (path === "weights")
        for (const [k, target] of (node.getMesh()?.listPrimitives()[0].listTargets() ?? []).entries())
          if (!named.has(target.getName())) named.set(target.getName(), [track, k]);
    }
    const faceFrom = (start: number): FaceCurves | undefined => {
      const samplers = new Map(tracks.map((track) => [track, sampler(track, start)]));
      const valuesOf = (track: Track) => samplers.get(track) as (seconds: number) => number[];
      const weights = new Map(
        [...named].map(([name, [track, k]]) => [name, (seconds: number) => valuesOf(track)(seconds)[k]]),
      );
      return tracks.length > 0
        ? { weights, gaze: gaze && ((seconds) => anglesOf(valuesOf(gaze)(seconds))) }
        : undefined;
    };
    return { keyTimes: tracks.map(({ times }) => times), faceFrom };
  }
}

/** Remembers its last answer, since all of a mesh's targets share a track. */
function sampler(track: Track, start: number): (seconds: number) => number[] {
  let last = { seconds: Number.NaN, values: [] as number[] };
  return (seconds) => {
    if (last.seconds !== seconds) last = { seconds, values: track.valueAt(start + seconds) };
    return last.values;
  };
}

function anglesOf(rotation: number[]): [number, number] {
  const { x, y, z } = new Vector3(0, 0, 1).applyQuaternion(new Quaternion().fromArray(rotation).normalize());
  return [Math.atan2(x, z), Math.atan2(y, Math.hypot(x, z))];
}
