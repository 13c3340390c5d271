// Renders the strips of the crossing in the docs, from the first example on that page. Build first.
import { Document, NodeIO } from "@gltf-transform/core";
import { BoxGeometry } from "three";
import { fs, YAML } from "zx";
import { OUT, writeStrips } from "./frame.mjs";

const FRAMES = [1120, 1210, 1300, 1580];
const CAMERAS = [
  { position: [0, 34, 9], target: [0, 0, 0], focalLength: 42 },
  { position: [9.5, 1.7, 8], target: [-1, 1, 0], focalLength: 30 },
];

/** Each is a grey, a size and a place. */
const SLABS = [
  [0.07, [240, 0.1, 7], [0, -0.05, 0]],
  ...[-1, 1].map((side) => [0.3, [240, 0.22, 40], [0, 0.01, 23.5 * side]]),
  ...[-3, -2, -1, 0, 1, 2, 3].map((z) => [0.7, [5, 0.01, 0.5], [0, 0, z]]),
];

const document = new Document();
const buffer = document.createBuffer();
const scene = document.createScene();
for (const [grey, size, at] of SLABS) {
  const { array } = new BoxGeometry(...size).toNonIndexed().attributes.position;
  const material = document.createMaterial().setBaseColorFactor([grey, grey, grey, 1]).setMetallicFactor(0);
  const positions = document.createAccessor().setType("VEC3").setArray(array).setBuffer(buffer);
  const primitive = document.createPrimitive().setAttribute("POSITION", positions).setMaterial(material);
  scene.addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)).setTranslation(at));
}
await fs.outputFile(`${OUT}/road.glb`, await new NodeIO().writeBinary(document));

const shot = YAML.parse((await fs.readFile("docs/traffic.md", "utf8")).split("```")[1].replace("yaml", ""));
await writeStrips(
  "traffic",
  CAMERAS.map((camera) => [{ ...shot, camera, set: { file: "road.glb" } }, FRAMES]),
);
