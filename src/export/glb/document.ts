import { type Accessor, Document, type Scene, type TypedArray } from "@gltf-transform/core";

/** A document with one buffer and one scene, which has that name. */
export function startDocument(name: string): { document: Document; scene: Scene } {
  const document = new Document();
  const scene = document.createScene(name);
  document.getRoot().setDefaultScene(scene).getAsset().generator = "crowdfarm";
  document.createBuffer();
  return { document, scene };
}

export function accessor(
  document: Document,
  type: "SCALAR" | "VEC2" | "VEC3" | "VEC4" | "MAT4",
  array: ArrayBufferView,
): Accessor {
  return document
    .createAccessor()
    .setType(type)
    .setArray(array as TypedArray)
    .setBuffer(document.getRoot().listBuffers()[0]);
}
