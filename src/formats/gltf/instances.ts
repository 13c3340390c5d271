import type { Document, vec3, vec4 } from "@gltf-transform/core";
import type { InstancedMesh } from "@gltf-transform/extensions";
import { checkNodeCount } from "./structure.ts";

const EXTENSION = "EXT_mesh_gpu_instancing";

/** Gives each instance of a mesh a node of its own, after the file's nodes, so that no reader need know of instances. */
export function expandInstances(document: Document, refuse: (problem: string, remedy?: string) => Error): void {
  const nodes = document.getRoot().listNodes();
  const batches = nodes.flatMap((node) => {
    const batch = node.getExtension<InstancedMesh>(EXTENSION);
    return batch ? [{ node, batch, count: batch.listAttributes()[0]?.getCount() ?? 0 }] : [];
  });
  checkNodeCount(
    batches.reduce((sum, { count }) => sum + count, nodes.length),
    refuse,
  );
  for (const { node, batch, count } of batches) {
    for (let index = 0; index < count; index++) {
      const own = <T extends number[]>(semantic: string, usual: T): T =>
        batch.getAttribute(semantic)?.getElement(index, usual) ?? usual;
      const instance = document.createNode().setMesh(node.getMesh());
      instance.setTranslation(own<vec3>("TRANSLATION", [0, 0, 0])).setScale(own<vec3>("SCALE", [1, 1, 1]));
      node.addChild(instance.setRotation(own<vec4>("ROTATION", [0, 0, 0, 1])));
    }
    node.setMesh(null);
  }
}
