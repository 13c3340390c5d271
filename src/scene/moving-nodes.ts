// The nodes of a set that its animations move. All of a file's animations play at once, with their time 0 at the
// shot's origin, and hold still before their first key and after their last.
import type { Document, Node } from "@gltf-transform/core";
import { Matrix4, Quaternion, Vector3 } from "three";
import { type Track, trackOf } from "../formats/motion/gltf-track.ts";
import { nodesOf } from "./nodes.ts";

export interface MovingNode {
  readonly node: Node;
  /** The nearest node at or above it that has keys. Nodes that share one move as one body. */
  readonly body: Node;
  /** Its world matrix at that many seconds from the origin. */
  matrixAt(seconds: number): Matrix4;
}

type Tracks = Partial<Record<"translation" | "rotation" | "scale", Track>>;

/** Exporters write keys for nodes that never move, and those are still part of the set. */
function changes({ times, valueAt }: Track): boolean {
  const first = valueAt(times[0]);
  return Array.from(times).some((time) => valueAt(time).some((value, k) => Math.abs(value - first[k]) > 1e-6));
}

function tracksOf(document: Document, file: string): Map<Node, Tracks> {
  const tracks = new Map<Node, Tracks>();
  for (const animation of document.getRoot().listAnimations())
    for (const channel of animation.listChannels()) {
      const [node, path] = [channel.getTargetNode(), channel.getTargetPath()];
      if (!node || (path !== "translation" && path !== "rotation" && path !== "scale")) continue;
      const track = trackOf(channel, file);
      if (changes(track)) tracks.set(node, { [path]: track, ...tracks.get(node) });
    }
  return tracks;
}

/** Every node of the file's scene that has keys, or lies below one that has. */
export function movingNodesOf(document: Document, file: string): Map<Node, MovingNode> {
  const [tracks, moving] = [tracksOf(document, file), new Map<Node, MovingNode>()];
  for (const node of nodesOf(document)) {
    const [parent, own] = [node.getParentNode(), tracks.get(node)];
    const above = parent ? moving.get(parent) : undefined;
    const body = own ? node : above?.body;
    if (!body) continue;
    const fixed = parent && !above ? new Matrix4().fromArray(parent.getWorldMatrix()) : new Matrix4();
    const matrixAt = (seconds: number): Matrix4 =>
      new Matrix4()
        .compose(
          new Vector3().fromArray(own?.translation?.valueAt(seconds) ?? node.getTranslation()),
          new Quaternion().fromArray(own?.rotation?.valueAt(seconds) ?? node.getRotation()).normalize(),
          new Vector3().fromArray(own?.scale?.valueAt(seconds) ?? node.getScale()),
        )
        .premultiply(above?.matrixAt(seconds) ?? fixed);
    moving.set(node, { node, body, matrixAt });
  }
  return moving;
}
