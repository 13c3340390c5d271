import { Document, NodeIO } from "@gltf-transform/core";
import { BoxGeometry } from "three";

/** A GLB of boxes, each with its `size`, and either where it is `at` or `keys` of seconds and place. */
export function movingBoxesGlb(boxes) {
  const document = new Document();
  const [buffer, scene] = [document.createBuffer(), document.createScene()];
  const accessor = (type, values) =>
    document.createAccessor().setType(type).setArray(Float32Array.from(values)).setBuffer(buffer);
  for (const { name, size, at, keys } of boxes) {
    const positions = accessor("VEC3", new BoxGeometry(...size).toNonIndexed().attributes.position.array);
    const mesh = document.createMesh().addPrimitive(document.createPrimitive().setAttribute("POSITION", positions));
    const node = document
      .createNode(name)
      .setMesh(mesh)
      .setTranslation(at ?? keys[0][1]);
    scene.addChild(node);
    if (!keys) continue;
    const sampler = document
      .createAnimationSampler()
      .setInput(
        accessor(
          "SCALAR",
          keys.map(([seconds]) => seconds),
        ),
      )
      .setOutput(
        accessor(
          "VEC3",
          keys.flatMap(([, place]) => place),
        ),
      );
    const channel = document
      .createAnimationChannel()
      .setTargetNode(node)
      .setTargetPath("translation")
      .setSampler(sampler);
    document.createAnimation().addSampler(sampler).addChannel(channel);
  }
  return new NodeIO().writeBinary(document);
}
