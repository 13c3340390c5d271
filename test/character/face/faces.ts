import { BufferAttribute, BufferGeometry, DoubleSide, Ray, Vector3 } from "three";
import { MeshBVH } from "three-mesh-bvh";
import { withFace } from "../../../src/character/face/deform.ts";
import { loadFaceTable } from "../../../src/character/face/store.ts";
import { FACE_SIZE } from "../../../src/rig/face/channels.ts";
import { addMix } from "../../../src/rig/face/expressions.ts";

export const table = await loadFaceTable();

export const HEADS = {
  "young woman": { sex: "female", age: "24", height: "1.62", blend: "0 0 1", "face.eyeOpening": "1" },
  "young man": { sex: "male", age: "26", blend: "1 0 0", "face.mouthWidth": "-1", "face.chinDepth": "-1" },
  "old woman": { sex: "female", age: "85", height: "1.55", bmi: "17", blend: "0 1 0", "face.mouthHeight": "-1" },
  "old man": { sex: "male", age: "80", bmi: "36", "face.mouthWidth": "1", "face.eyeOpening": "-1" },
  child: { sex: "female", age: "4", height: "1.02", bmi: "16" },
};

export function wearing(mesh, mix, wrinkling = undefined) {
  const face = new Float32Array(FACE_SIZE);
  addMix(face, mix, 1);
  return withFace(mesh, table, face, wrinkling);
}

/** Returns what lists the surfaces of the head that face a ray from the front, nearest first. */
export function piercing({ positions, indices, pieces, face }) {
  const [corners, owners] = [[], []];
  const lowest = face.eyes[0].centre[1] - 1.6 * face.measures.down;
  for (const piece of pieces.filter(({ zone }) => ["skin", "eyes", "teeth"].includes(zone)))
    for (let at = piece.firstIndex; at < piece.firstIndex + piece.indexCount; at += 3)
      if (positions[indices[at] * 3 + 1] > lowest && positions[indices[at] * 3 + 2] > face.eyes[0].centre[2] - 0.05) {
        corners.push(indices[at], indices[at + 1], indices[at + 2]);
        owners.push(piece.texture.startsWith("head/") && piece.zone === "skin" ? "face" : piece.zone);
      }
  const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3)).setIndex(corners);
  const tree = new MeshBVH(geometry, { indirect: true });
  return (x, y) =>
    tree
      .raycast(new Ray(new Vector3(x, y, 1), new Vector3(0, 0, -1)), DoubleSide)
      .filter((hit) => hit.face.normal.z > 0)
      .sort((a, b) => a.distance - b.distance)
      .map(({ faceIndex, point, face: { normal } }) => ({ what: owners[faceIndex], z: point.z, normal }));
}

/** Places across a rectangle about that middle, a step apart. */
export function grid([x, y], [wide, tall], step) {
  const places = [];
  for (let across = -wide / 2; across <= wide / 2; across += step)
    for (let up = -tall / 2; up <= tall / 2; up += step) places.push([x + across, y + up]);
  return places;
}
