import type { AnimationSampler, Camera, Node } from "@gltf-transform/core";
import { Matrix4, Quaternion, Vector3 } from "three";
import { InputError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { lerp } from "../../core/math/scalar.ts";
import { readGltf } from "../gltf.ts";
import { chooseTake, hermite, keyAt } from "../motion/take-from-keys.ts";
import { type CameraChoice, type CameraFile, chooseCamera, mergedTimes } from "./camera-file.ts";

function valueAt(sampler: AnimationSampler, seconds: number): number[] {
  const { key, fraction, span } = keyAt(sampler.getInput()?.getArray() ?? [], seconds);
  const element = (index: number): number[] => sampler.getOutput()?.getElement(index, []) ?? [];
  if (sampler.getInterpolation() === "CUBICSPLINE") {
    const [from, leaving, arriving, to] = [1, 2, 3, 4].map((part) => element(key * 3 + part));
    return span === 0 ? from : from.map((a, k) => hermite(a, leaving[k] * span, to[k], arriving[k] * span, fraction));
  }
  if (span === 0 || sampler.getInterpolation() === "STEP") return element(key);
  const [from, to] = [element(key), element(key + 1)];
  return from.length === 4
    ? new Quaternion().fromArray(from).slerp(new Quaternion().fromArray(to), fraction).toArray()
    : from.map((value, k) => lerp(value, to[k], fraction));
}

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
  for (let node: Node | null = holder; node && chain.length < LIMITS.joints; node = node.getParentNode())
    chain.unshift(node);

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
  const samplers = new Map<string, AnimationSampler>();
  for (const [index, animation] of animations.entries())
    for (const { target, sampler } of only && only.index !== index ? [] : (json.animations?.[index].channels ?? [])) {
      const { pointer = `/nodes/${target.node}/${target.path}` } = (target.extensions?.KHR_animation_pointer ?? {}) as {
        pointer?: string;
      };
      if (wanted.includes(pointer) && !samplers.has(pointer)) samplers.set(pointer, animation.listSamplers()[sampler]);
    }
  const keyTimes = [...samplers.values()].map((sampler) => {
    const times = sampler?.getInput()?.getArray() ?? [];
    const values = times.length * (sampler?.getInterpolation() === "CUBICSPLINE" ? 3 : 1);
    if (times.length > 0 && sampler.getOutput()?.getCount() === values) return times;
    throw new InputError({ file }, "Its camera has keys whose times and values do not match.", "Export it again.");
  });

  return {
    clock: "seconds",
    times: mergedTimes(keyTimes),
    aspect: camera.getAspectRatio() ?? undefined,
    sampleAt(seconds) {
      const keyed = (pointer: string): number[] | undefined => {
        const sampler = samplers.get(pointer);
        return sampler && valueAt(sampler, seconds);
      };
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
