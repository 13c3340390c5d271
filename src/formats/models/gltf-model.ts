import type { Accessor, Node, Primitive } from "@gltf-transform/core";
import { Matrix4 } from "three";
import { memo } from "../../core/memo.ts";
import { readGltf } from "../gltf.ts";
import { gltfRig } from "../motion/gltf-rig.ts";
import { gltfMaterial } from "./gltf-material.ts";
import { cornersOf } from "./gltf-triangles.ts";
import { checkModelSize, type SourceModel } from "./model.ts";
import { type Influence, placeSurface } from "./surface.ts";

const element = (accessor: Accessor | null | undefined, index: number): number[] | undefined =>
  accessor?.getElement(index, []);

/** An attribute with its morph targets at their default weights. */
function morphed(node: Node, primitive: Primitive, name: string): (vertex: number) => number[] | undefined {
  const weights = node.getWeights().length > 0 ? node.getWeights() : (node.getMesh()?.getWeights() ?? []);
  const targets = primitive
    .listTargets()
    .flatMap((target, i) => (weights[i] ? [{ offsets: target.getAttribute(name), weight: weights[i] }] : []));
  const base = primitive.getAttribute(name);
  return (vertex) =>
    targets.reduce(
      (sum, { offsets, weight }) => sum?.map((value, k) => value + weight * (element(offsets, vertex)?.[k] ?? 0)),
      element(base, vertex),
    );
}

/** Reads the meshes of a glTF, GLB or VRM file, and its skeleton if it has one. */
export async function readGltfModel(bytes: Uint8Array, file: string): Promise<SourceModel> {
  const { document, json } = await readGltf(bytes, file);
  const root = document.getRoot();
  const { skeleton, nodes, rest } = gltfRig(document, json, new Set(), file);
  const numbers = new Map(nodes.map((node, joint) => [node, joint]));
  const holderOf = (node: Node | null): Omit<Influence, "weight"> => {
    const joint = numbers.get(node as Node) ?? -1;
    if (!node || joint >= 0) return { joint, matrix: rest[joint]?.clone() ?? new Matrix4() };
    const above = holderOf(node.getParentNode());
    return { joint: above.joint, matrix: above.matrix.multiply(new Matrix4().fromArray(node.getMatrix())) };
  };
  const drawn: { node: Node; primitive: Primitive }[] = [];
  (root.getDefaultScene() ?? root.listScenes()[0])?.traverse((node) => {
    for (const primitive of node.getMesh()?.listPrimitives() ?? [])
      if (primitive.getAttribute("POSITION")) drawn.push({ node, primitive });
  });
  const corners = (primitive: Primitive): number =>
    (primitive.getIndices() ?? primitive.getAttribute("POSITION"))?.getCount() ?? 0;
  checkModelSize(file, drawn.reduce((sum, { primitive }) => sum + corners(primitive), 0) / 3);

  const materialOf = memo(gltfMaterial);
  const surfaces = drawn.map(({ node, primitive }) => {
    const skin = node.getSkin();
    const bound = (skin?.listJoints() ?? []).map((joint, i) => {
      const inverse = element(skin?.getInverseBindMatrices(), i);
      const held = holderOf(joint);
      return {
        joint: held.joint,
        matrix: inverse ? held.matrix.multiply(new Matrix4().fromArray(inverse)) : held.matrix,
      };
    });
    const sets = ["0", "1"]
      .map((set) => [primitive.getAttribute(`JOINTS_${set}`), primitive.getAttribute(`WEIGHTS_${set}`)])
      .filter(([joints, weights]) => skin && joints && weights);
    const { material, uvSet, moveUv } = materialOf(primitive.getMaterial());
    const [uvs, colours] = [primitive.getAttribute(uvSet), primitive.getAttribute("COLOR_0")];
    const position = morphed(node, primitive, "POSITION");
    // The primitives of a VRM share one list of vertices, of which each uses a few.
    const used = new Map<number, number>();
    const indices = Uint32Array.from(cornersOf(primitive), (vertex) => {
      if (!used.has(vertex)) used.set(vertex, used.size);
      return used.get(vertex) as number;
    });
    const [stored, normal] = [[...used.keys()], morphed(node, primitive, "NORMAL")];
    return placeSurface(
      {
        name: node.getName() || node.getMesh()?.getName() || `node ${root.listNodes().indexOf(node)}`,
        material,
        count: stored.length,
        indices,
        skinned: sets.length > 0,
        morphs: primitive.listTargets().map((target) => ({
          name: target.getName(),
          offsetOf: (vertex) => element(target.getAttribute("POSITION"), stored[vertex]),
        })),
        holder: (sets.length > 0 && bound[0]) || holderOf(node),
        position: (vertex) => position(stored[vertex]) as number[],
        normal: (vertex) => normal(stored[vertex]),
        uv: (vertex) => (uvs ? moveUv(element(uvs, stored[vertex]) as number[]) : undefined),
        colour: (vertex) => element(colours, stored[vertex]),
        influences: (vertex) =>
          sets.flatMap(([joints, weights]) => {
            const shares = element(weights, stored[vertex]) as number[];
            return (element(joints, stored[vertex]) as number[]).flatMap((joint, k) =>
              bound[joint] ? [{ joint: bound[joint].joint, matrix: bound[joint].matrix, weight: shares[k] }] : [],
            );
          }),
      },
      file,
    );
  });
  return { skeleton, surfaces, metresPerUnit: 1, axes: new Matrix4().toArray(), missingPictures: [] };
}
