import { type Node, Primitive } from "@gltf-transform/core";
import { Box3, Matrix4, Vector3 } from "three";
import { InputError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { type Asset, readAsset } from "../core/storage/assets.ts";
import { cached } from "../core/storage/cache.ts";
import { unpack } from "../core/storage/pack.ts";
import { counted } from "../core/text.ts";
import { readGltf } from "../formats/gltf.ts";
import { cornersOf } from "../formats/models/gltf-triangles.ts";
import { movingNodesOf } from "./moving-nodes.ts";
import { nodesOf } from "./nodes.ts";

/** The triangles of a set file that never move, in world space, three vertices each. People stand on these. */
export interface SetMesh {
  readonly positions: Float32Array;
  readonly lowest: number;
  readonly highest: number;
}

function trianglesOf(nodes: readonly Node[]): Float32Array {
  const parts = nodes.flatMap((node) =>
    (node.getMesh()?.listPrimitives() ?? []).flatMap((primitive) => {
      const position = primitive.getAttribute("POSITION");
      return position ? { node, position, corners: cornersOf(primitive) } : [];
    }),
  );
  const triangles = new Float32Array(3 * parts.reduce((sum, { corners }) => sum + corners.length, 0));
  const [point, element] = [new Vector3(), [0, 0, 0]];
  let at = 0;
  for (const { node, position, corners } of parts) {
    const matrix = new Matrix4().fromArray(node.getWorldMatrix());
    if (matrix.determinant() < 0) corners.reverse();
    for (const corner of corners)
      point
        .fromArray(position.getElement(corner, element))
        .applyMatrix4(matrix)
        .toArray(triangles, 3 * at++);
  }
  return triangles;
}

/** Counts without listing, since a small file may show one mesh very many times. */
function checkSize(nodes: readonly Node[], file: string): void {
  let triangles = 0;
  for (const primitive of nodes.flatMap((node) => node.getMesh()?.listPrimitives() ?? [])) {
    const corners = (primitive.getIndices() ?? primitive.getAttribute("POSITION"))?.getCount() ?? 0;
    triangles += primitive.getMode() > Primitive.Mode.TRIANGLES ? corners : corners / 3;
  }
  if (triangles > LIMITS.setTriangles)
    throw new InputError(
      { file },
      `The set has more than the limit of ${counted(LIMITS.setTriangles, "triangle")}.`,
      "Export a simpler one, or split it into several files.",
    );
}

async function bakeSetMesh(asset: Asset): Promise<SetMesh> {
  const { document } = await readGltf(await readAsset(asset), asset.name);
  const nodes = nodesOf(document);
  checkSize(nodes, asset.name);
  const moving = movingNodesOf(document, asset.name);
  const [still, moved] = [nodes.filter((node) => !moving.has(node)), [...moving.keys()]].map(trianglesOf);
  if (still.length + moved.length === 0)
    throw new InputError({ file: asset.name }, "The set has no triangles.", "Export it with its meshes.");
  if (!still.every(Number.isFinite) || !moved.every(Number.isFinite))
    throw new InputError(
      { file: asset.name },
      "Some of the set's points are not numbers.",
      "Mend its meshes and export it again.",
    );
  if (still.length === 0) return { positions: still, lowest: 0, highest: 0 };
  const { min, max } = new Box3().setFromArray(still);
  return { positions: still, lowest: min.y, highest: max.y };
}

export async function loadSetMesh(asset: Asset): Promise<SetMesh> {
  return unpack(await cached("paths", ["set", asset.hash], () => bakeSetMesh(asset)));
}
