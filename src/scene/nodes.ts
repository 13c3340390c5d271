import type { Document, Node } from "@gltf-transform/core";

/** The nodes of a file's scene, each after its parent. */
export function nodesOf(document: Document): Node[] {
  const [root, nodes] = [document.getRoot(), [] as Node[]];
  (root.getDefaultScene() ?? root.listScenes()[0])?.traverse((node) => nodes.push(node));
  return nodes;
}
