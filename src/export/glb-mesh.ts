import type { Accessor, Document, Material, Mesh, TypedArray } from "@gltf-transform/core";
import { loadMorphTable, loadPart } from "../character/kit/store.ts";
import type { Part } from "../character/person/kit-types.ts";
import { buildMesh } from "../character/person/mesh.ts";
import type { PersonMesh } from "../character/person/mesh-types.ts";
import type { Person } from "../character/person/person.ts";
import { wornBy } from "../character/person/wardrobe.ts";
import { headroomOf, materialFor } from "./glb-materials.ts";

export async function meshOfPerson({ traits, figure }: Person, level: number): Promise<PersonMesh> {
  const parts = new Map<string, Part>();
  for (const { part } of wornBy(traits)) parts.set(part, await loadPart(part));
  return buildMesh(await loadMorphTable(), (name) => parts.get(name) as Part, traits, figure, level);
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

/** A primitive for each part. `materials` holds those that the document has so far. */
export async function addMesh(
  document: Document,
  name: string,
  mesh: PersonMesh,
  materials: Map<string, Material>,
): Promise<Mesh> {
  const result = document.createMesh(name);
  for (const section of mesh.pieces) {
    const { firstVertex, vertexCount, firstIndex, indexCount, texture = "", finish } = section;
    const own = <T extends Float32Array | Uint8Array | Uint16Array>(values: T, width: number): T =>
      values.slice(firstVertex * width, (firstVertex + vertexCount) * width) as T;
    const colours = Uint16Array.from(own(mesh.colours, 4), (root, i) =>
      i % 4 === 3 ? 65535 : 65535 * Math.min(1, (root / 255) ** 2 * headroomOf(finish)),
    );
    if (!materials.has(texture)) materials.set(texture, await materialFor(document, { ...section, texture }));
    const primitive = document
      .createPrimitive()
      .setMaterial(materials.get(texture) as Material)
      .setIndices(
        accessor(
          document,
          "SCALAR",
          mesh.indices.slice(firstIndex, firstIndex + indexCount).map((index) => index - firstVertex),
        ),
      )
      .setAttribute("POSITION", accessor(document, "VEC3", own(mesh.positions, 3)))
      .setAttribute("NORMAL", accessor(document, "VEC3", own(mesh.normals, 3)))
      .setAttribute("TEXCOORD_0", accessor(document, "VEC2", own(mesh.uvs, 2)).setNormalized(true))
      .setAttribute("COLOR_0", accessor(document, "VEC4", colours).setNormalized(true))
      .setAttribute("JOINTS_0", accessor(document, "VEC4", own(mesh.joints, 4)))
      .setAttribute("WEIGHTS_0", accessor(document, "VEC4", own(mesh.weights, 4)).setNormalized(true));
    result.addPrimitive(primitive);
  }
  return result;
}
