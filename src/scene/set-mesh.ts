import type { Node } from "@gltf-transform/core";
import { Matrix4, Vector3 } from "three";
import { InputError } from "../core/errors.ts";
import { type Asset, readAsset } from "../core/storage/assets.ts";
import { cached } from "../core/storage/cache.ts";
import { unpack } from "../core/storage/pack.ts";
import { readGltf } from "../formats/gltf.ts";
import { cornersOf } from "../formats/models/gltf-triangles.ts";
import { movingNodesOf } from "./moving-nodes.ts";

/** The triangles of a set file that never move, in world space, three vertices each. People stand on these. */
export interface SetMesh {
  readonly positions: Float32Array;
  readonly lowest: number;
  readonly highest: number;
}

function addNode(node: Node, out: number[]): void {
  const matrix = new Matrix4().fromArray(node.getWorldMatrix());
  for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
    const position = primitive.getAttribute("POSITION");
    if (!position) continue;
    const corners = cornersOf(primitive);
    if (matrix.determinant() < 0) corners.reverse();
    for (const corner of corners)
      out.push(...new Vector3().fromArray(position.getElement(corner, [])).applyMatrix4(matrix));
  }
}

async function bakeSetMesh(asset: Asset): Promise<SetMesh> {
  const { document } = await readGltf(await readAsset(asset), asset.name);
  const [root, moving] = [document.getRoot(), movingNodesOf(document, asset.name)];
  const [still, moved] = [[] as number[], [] as number[]];
  (root.getDefaultScene() ?? root.listScenes()[0])?.traverse((node) => addNode(node, moving.has(node) ? moved : still));
  if (still.length + moved.length === 0)
    throw new InputError({ file: asset.name }, "The set has no triangles.", "Export it with its meshes.");
  if (!still.every(Number.isFinite) || !moved.every(Number.isFinite))
    throw new InputError(
      { file: asset.name },
      "Some of the set's points are not numbers.",
      "Mend its meshes and export it again.",
    );
  const positions = Float32Array.from(still);
  const heights = positions.filter((_, i) => i % 3 === 1).sort();
  return { positions, lowest: heights[0] ?? 0, highest: heights.at(-1) ?? 0 };
}

export async function loadSetMesh(asset: Asset): Promise<SetMesh> {
  return unpack(await cached("paths", ["set", asset.hash], () => bakeSetMesh(asset)));
}
