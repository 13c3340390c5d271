import type { Camera, Node } from "@gltf-transform/core";
import { Matrix4, Quaternion, Vector3 } from "three";
import { InputError } from "../../core/errors.ts";
import { readGltf } from "../gltf.ts";
import { samplerTrack, type Track } from "../motion/gltf-track.ts";
import { chooseTake } from "../motion/take-from-keys.ts";
import { type CameraChoice, type CameraFile, chooseCamera, mergedTimes } from "./camera-file.ts";

/** Reads a camera, with the nodes that it hangs from. A zoom comes through `KHR_animation_pointer`. */
export async function readGltfCamera(bytes: Uint8Array, file: string, choice: CameraChoice): Promise<CameraFile> {
  const { document, json } = await readGltf(bytes, file);
  const root = document.getRoot();
  const holders = root.listNodes().filter((node) => node.getCamera());
  // Older exporters hang the camera from the node that the user named, on one that only turns it.
  const names = holders.map((node) => [node, node.getCamera(), node.getParentNode()].map((it) => it?.getName() ?? ""));
  const holder = holders[chooseCamera(names, choice.name, file)];
  const camera = holder.getCamera() as Camera;
  if (camera.getType() !== "perspective")
    throw new InputError({ file }, "Its camera is orthographic.", "Export a perspective camera.");
  const chain: Node[] = [];
  for (let node: Node | null = holder; node; node = node.getParentNode()) chain.unshift(node);

  const zoom = `/cameras/${root.listCameras().indexOf(camera)}/perspective/yfov`;
  const pointers = chain.map((node) => `/nodes/${root.listNodes().indexOf(node)}/`);
  const wanted = [zoom, ...pointers.flatMap((at) => ["translation", "rotation", "scale"].map((path) => at + path))];
  const animations = root.listAnimations();
  const only =
    choice.take &&
    chooseTake(
      animations.map((each) => each.getName()),
      choice.take,
      file,
    );
  // Exporters often give each object an animation of its own, so all play, and the first to key a property has it.
  const tracks = new Map<string, Track>();
  for (const [index, animation] of animations.entries())
    for (const { target, sampler } of only && only.index !== index ? [] : (json.animations?.[index].channels ?? [])) {
      const { pointer = `/nodes/${target.node}/${target.path}` } = (target.extensions?.KHR_animation_pointer ?? {}) as {
        pointer?: string;
      };
      if (!wanted.includes(pointer) || tracks.has(pointer)) continue;
      const path = pointer.slice(pointer.lastIndexOf("/") + 1);
      tracks.set(pointer, samplerTrack(animation.listSamplers()[sampler], { path }, `Its camera's ${path}`, file));
    }

  return {
    clock: "seconds",
    times: mergedTimes([...tracks.values()].map(({ times }) => times)),
    aspect: camera.getAspectRatio() ?? undefined,
    sampleAt(seconds) {
      const keyed = (pointer: string): number[] | undefined => tracks.get(pointer)?.valueAt(seconds);
      const locals = chain.map((node, i) =>
        new Matrix4().compose(
          new Vector3().fromArray(keyed(`${pointers[i]}translation`) ?? node.getTranslation()),
          new Quaternion().fromArray(keyed(`${pointers[i]}rotation`) ?? node.getRotation()).normalize(),
          new Vector3().fromArray(keyed(`${pointers[i]}scale`) ?? node.getScale()),
        ),
      );
      return {
        matrix: locals.reduce((world, local) => world.multiply(local)),
        verticalRadians: keyed(zoom)?.[0] ?? camera.getYFov(),
      };
    },
  };
}
