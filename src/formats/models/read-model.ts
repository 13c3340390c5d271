import { extname } from "node:path";
import { InputError } from "../../core/errors.ts";
import type { PicturesBeside } from "./fbx-material.ts";
import { readFbxModel } from "./fbx-model.ts";
import { readGltfModel } from "./gltf-model.ts";
import type { SourceModel } from "./model.ts";

/** Reads a model's file, which is known by its first bytes or else by its ending. */
export async function readModel(bytes: Uint8Array, file: string, beside: PicturesBeside): Promise<SourceModel> {
  const [start, ending] = [Buffer.from(bytes.subarray(0, 64)).toString("latin1"), extname(file).toLowerCase()];
  if (start.startsWith("version https://git-lfs"))
    throw new InputError({ file }, "It is a Git LFS pointer, and not the model itself.", "Run `git lfs pull`.");
  const isGlb = start.startsWith("glTF");
  if (!isGlb && (/^(Kaydara FBX|; FBX)/.test(start) || ending === ".fbx")) return readFbxModel(bytes, file, beside);
  if (isGlb || [".glb", ".gltf", ".vrm"].includes(ending)) return readGltfModel(bytes, file);
  throw new InputError({ file }, "This kind of file is not read as a model.", "Export it as GLB, VRM or FBX.");
}
