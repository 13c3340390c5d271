import { extname } from "node:path";
import { InputError } from "../../core/errors.ts";
import { checkFinite } from "../motion/take.ts";
import { openingOf } from "../opening.ts";
import type { PicturesBeside } from "./fbx-material.ts";
import { readFbxModel } from "./fbx-model.ts";
import { readGltfModel } from "./gltf-model.ts";
import type { SourceModel } from "./model.ts";

function readAnyKind(bytes: Uint8Array, file: string, beside: PicturesBeside): SourceModel | Promise<SourceModel> {
  const [start, ending] = [openingOf(bytes, file), extname(file).toLowerCase()];
  const isGlb = start.startsWith("glTF");
  if (!isGlb && (/^(Kaydara FBX|; FBX)/.test(start) || ending === ".fbx")) return readFbxModel(bytes, file, beside);
  if (isGlb || [".glb", ".gltf", ".vrm"].includes(ending)) return readGltfModel(bytes, file);
  throw new InputError({ file }, "This kind of file is not read as a model.", "Export it as GLB, VRM or FBX.");
}

/** Reads a model's file, which is known by its first bytes or else by its ending. */
export async function readModel(bytes: Uint8Array, file: string, beside: PicturesBeside): Promise<SourceModel> {
  const model = await readAnyKind(bytes, file, beside);
  checkFinite(file, "its joints", model.skeleton.translations, model.skeleton.rotations);
  checkFinite(file, "its units and axes", model.axes, [model.metresPerUnit]);
  for (const { name, colour, roughness, metal } of model.surfaces.map(({ material }) => material))
    checkFinite(file, `the material "${name}"`, [roughness, metal].concat(colour));
  return model;
}
