import type { Accessor, Document, Material, Mesh, TypedArray } from "@gltf-transform/core";
import type { KitTexture, PersonMesh } from "../../character/person/mesh-types.ts";
import type { Sources } from "../../character/store.ts";
import { type PlainMaterial, plainPieces } from "../plain-materials.ts";
import { TARGET_NAMES } from "./face.ts";
import { addMaps } from "./maps.ts";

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

async function addMaterial(
  document: Document,
  { key, roughness, metal, alpha, cutoff, doubleSided, png }: PlainMaterial,
): Promise<Material> {
  return document
    .createMaterial(key)
    .setBaseColorTexture(
      document
        .createTexture(key)
        .setMimeType("image/png")
        .setImage(await png()),
    )
    .setMetallicFactor(metal)
    .setRoughnessFactor(roughness)
    .setDoubleSided(doubleSided)
    .setAlphaMode(alpha === "blend" ? "BLEND" : alpha === "mask" ? "MASK" : "OPAQUE")
    .setAlphaCutoff(cutoff);
}

const texturesRead = new WeakMap<Document, Map<string, KitTexture>>();

/** A primitive for each piece. `materials` holds those that the document has so far. `targets` are the mesh in each of `TARGET_NAMES`. */
export async function addMesh(
  document: Document,
  name: string,
  mesh: PersonMesh,
  materials: Map<string, Material>,
  sources?: Sources,
  targets: readonly PersonMesh[] = [],
): Promise<Mesh> {
  const [result, textures] = [document.createMesh(name), texturesRead.get(document) ?? new Map()];
  texturesRead.set(document, textures);
  for (const { piece, material, colours: factors } of await plainPieces(mesh, sources, textures)) {
    const { firstVertex, vertexCount, firstIndex, indexCount } = piece;
    const own = <T extends Float32Array | Uint8Array | Uint16Array>(values: T, width: number): T =>
      values.slice(firstVertex * width, (firstVertex + vertexCount) * width) as T;
    const colours = Uint16Array.from(
      { length: vertexCount * 4 },
      (_, i) => 65535 * (i % 4 === 3 ? 1 : factors[i - (i >> 2)]),
    );
    if (!materials.has(material.key)) {
      const added = await addMaterial(document, material);
      await addMaps(document, added, piece.texture as string, textures.get(piece.texture));
      materials.set(material.key, added);
    }
    const primitive = document
      .createPrimitive()
      .setMaterial(materials.get(material.key) as Material)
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
    // Most targets leave most vertices still, so they are stored sparsely.
    const movesOf = (target: PersonMesh, key: "positions" | "normals"): Accessor =>
      accessor(
        document,
        "VEC3",
        own(target[key], 3).map((value, at) => value - mesh[key][firstVertex * 3 + at]),
      ).setSparse(true);
    for (const [index, target] of targets.entries())
      primitive.addTarget(
        document
          .createPrimitiveTarget(TARGET_NAMES[index])
          .setAttribute("POSITION", movesOf(target, "positions"))
          .setAttribute("NORMAL", movesOf(target, "normals")),
      );
    result.addPrimitive(primitive);
  }
  return result;
}
