import { extname } from "node:path";
import { InputError } from "../../core/errors.ts";
import { readBvh } from "../../formats/motion/bvh.ts";
import { readFbxTake } from "../../formats/motion/fbx/fbx-take.ts";
import { readGltfTake } from "../../formats/motion/gltf-take.ts";
import type { Take } from "../../formats/motion/take.ts";

type Reader = (bytes: Uint8Array, file: string, take?: string) => Take | Promise<Take>;

const readOnlyTake: Reader = (bytes, file, take) => {
  if (take === undefined) return readBvh(bytes, file);
  throw new InputError({ file }, `It has no take called "${take}": a BVH file holds one motion.`, "Leave `take` out.");
};

const FORMATS: readonly { endings: readonly string[]; opening: RegExp; read: Reader }[] = [
  { endings: [".bvh"], opening: /^\s*HIERARCHY/i, read: readOnlyTake },
  { endings: [".glb", ".gltf", ".vrma"], opening: /^glTF/, read: readGltfTake },
  { endings: [".fbx"], opening: /^(Kaydara FBX|; FBX)/, read: readFbxTake },
];

/** Reads one animation from a motion file, which is known by its first bytes or else by its ending. */
export async function readTake(bytes: Uint8Array, file: string, take?: string): Promise<Take> {
  const start = Buffer.from(bytes.subarray(0, 64)).toString("latin1");
  if (start.startsWith("version https://git-lfs"))
    throw new InputError({ file }, "It is a Git LFS pointer, and not the clip itself.", "Run `git lfs pull`.");
  const format =
    FORMATS.find(({ opening }) => opening.test(start)) ??
    FORMATS.find(({ endings }) => endings.includes(extname(file).toLowerCase()));
  if (format) return format.read(bytes, file, take);
  throw new InputError({ file }, "This kind of file is not read as a clip.", "Export it as BVH, GLB, VRMA or FBX.");
}
