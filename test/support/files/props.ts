// Small sets and environments with known values, for tests of the picture.
import { Document, NodeIO } from "@gltf-transform/core";
import { KHRMaterialsUnlit } from "@gltf-transform/extensions";

/**
 * Upright rectangles that face +Z, each `{ at, size, color }`. One may be `unlit`, `flat` on the ground, show a `png`,
 * be cut out by that picture's alpha with `mask`, or have a `velocity`.
 */
export function cardsGlb(...cards) {
  const document = new Document();
  const [buffer, scene] = [document.createBuffer(), document.createScene()];
  const values = (type, numbers) =>
    document.createAccessor().setType(type).setArray(Float32Array.from(numbers)).setBuffer(buffer);
  const corners = [
    [0, 0],
    [0, 1],
    [1, 1],
    [0, 0],
    [1, 1],
    [1, 0],
  ];
  for (const { at, size, color = [0.18, 0.18, 0.18], unlit, flat, png, mask, velocity } of cards) {
    const material = document
      .createMaterial()
      .setBaseColorFactor([...color, 1])
      .setMetallicFactor(0);
    if (unlit) material.setExtension("KHR_materials_unlit", document.createExtension(KHRMaterialsUnlit).createUnlit());
    if (png) material.setBaseColorTexture(document.createTexture().setImage(png).setMimeType("image/png"));
    if (mask) material.setAlphaMode("MASK");
    const points = corners.flatMap(([u, v]) => [
      (u - 0.5) * size[0],
      ...(flat ? [0, (v - 0.5) * size[1]] : [(0.5 - v) * size[1], 0]),
    ]);
    const primitive = document
      .createPrimitive()
      .setAttribute("POSITION", values("VEC3", points))
      .setAttribute("TEXCOORD_0", values("VEC2", corners.flat()))
      .setMaterial(material);
    const node = document.createNode().setMesh(document.createMesh().addPrimitive(primitive)).setTranslation(at);
    scene.addChild(node);
    if (!velocity) continue;
    const sampler = document
      .createAnimationSampler()
      .setInput(values("SCALAR", [0, 10]))
      .setOutput(values("VEC3", [...at, ...at.map((value, k) => value + 10 * velocity[k])]));
    const channel = document
      .createAnimationChannel()
      .setTargetNode(node)
      .setTargetPath("translation")
      .setSampler(sampler);
    document.createAnimation().addSampler(sampler).addChannel(channel);
  }
  return new NodeIO().registerExtensions([KHRMaterialsUnlit]).writeBinary(document);
}

/** A grey Radiance picture, whose light is `lightAt(column, row)`. */
export function greyHdr(lightAt, width = 128, height = width / 2) {
  const pixels = Array.from({ length: width * height }, (_, at) => {
    const light = lightAt(at % width, Math.floor(at / width));
    const exponent = Math.floor(Math.log2(light)) + 1;
    return light > 0 ? [...Array(3).fill(light * 2 ** (8 - exponent)), exponent + 128] : [0, 0, 0, 0];
  });
  const header = `#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ${height} +X ${width}\n`;
  return Buffer.concat([Buffer.from(header), Buffer.from(pixels.flat())]);
}
