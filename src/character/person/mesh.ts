import type { Colour } from "../../core/colour.ts";
import { JOINT } from "../../rig/humanoid.ts";
import type { Traits } from "../traits/traits.ts";
import type { Figure } from "./figure.ts";
import {
  DYES,
  FIRST_PLAIN_LEVEL,
  LANDMARKS,
  type MorphTable,
  morphPoint,
  type Part,
  type PartLevel,
} from "./kit-types.ts";
import type { PersonMesh, Piece } from "./mesh-types.ts";
import { pointNormals } from "./normals.ts";
import { coloursOf, wornBy } from "./wardrobe.ts";

/** Places a level's points on a body. Only the base points that the level reads are morphed. */
function fitPoints(morphs: MorphTable, { weights, scale, shift }: Figure, level: PartLevel): Float32Array {
  const { basePoints, anchors, anchorWeights, offsets, spans } = level;
  const base = new Float32Array(basePoints.length * 3);
  for (let i = 0; i < basePoints.length; i++) morphPoint(base, i * 3, morphs, basePoints[i], weights);
  const points = new Float32Array(offsets.length);
  for (let axis = 0; axis < 3; axis++) {
    const stretch = Math.abs(base[axis * 7] - base[axis * 7 + 3]) / spans[axis];
    for (let at = 0; at < points.length; at += 3) {
      let value = offsets[at + axis] * stretch;
      for (let k = at; k < at + 3; k++) value += base[anchors[k] * 3 + axis] * anchorWeights[k];
      points[at + axis] = value * scale + shift[axis];
    }
  }
  return points;
}

const SOLE_METRES = 0.05;

/** The tables place a sole to within a centimetre, and simplifying moves it too. This thickens or thins it to meet the ground. */
function ground(points: Float32Array): void {
  let lowest = Number.POSITIVE_INFINITY;
  for (let at = 1; at < points.length; at += 3) lowest = Math.min(lowest, points[at]);
  for (let at = 1; at < points.length; at += 3)
    points[at] -= lowest * Math.max(0, 1 - (points[at] - lowest) / SOLE_METRES);
}

/** Hair is many loose cards. Lit by their own normals they look like scales, so they borrow the skull's. */
function roundOff(normals: Float32Array, points: Float32Array, { landmarks }: Figure): void {
  const centreY = (landmarks[JOINT.head * 3 + 1] * 2 + landmarks[LANDMARKS.indexOf("crown") * 3 + 1]) / 3;
  const centreZ = landmarks[JOINT.head * 3 + 2] + 0.015;
  for (let at = 0; at < points.length; at += 3) {
    const outwards = [points[at], Math.max(-0.02, points[at + 1] - centreY), points[at + 2] - centreZ];
    const distance = Math.hypot(...outwards);
    const own =
      outwards[0] * normals[at] + outwards[1] * normals[at + 1] + outwards[2] * normals[at + 2] < 0 ? -0.6 : 0.6;
    const mixed = outwards.map((value, axis) => value / distance + own * normals[at + axis]);
    const length = Math.hypot(...mixed);
    for (let axis = 0; axis < 3; axis++) normals[at + axis] = mixed[axis] / length;
  }
}

function paint(
  mesh: PersonMesh,
  section: Piece,
  level: PartLevel,
  colours: readonly Colour[],
  scalp?: Uint8Array,
): void {
  const hair = colours[DYES.indexOf("hair")];
  const darkening = section.finish === "wisps" ? 0.55 : 1;
  for (let vertex = 0; vertex < section.vertexCount; vertex++) {
    const covered =
      section.finish === "skin" && scalp?.[level.basePoints[level.anchors[level.pointOfVertex[vertex] * 3]]];
    const colour = covered ? hair : colours[level.dyes[vertex]];
    for (let k = 0; k < 3; k++) {
      const linear = (colour[k] * darkening * level.shades[vertex * 3 + k]) / 128;
      mesh.colours[(section.firstVertex + vertex) * 4 + k] = Math.round(255 * Math.sqrt(Math.min(1, linear)));
    }
  }
}

/** Merges a person's parts, which `partNamed` must already hold, into one mesh. */
export function buildMesh(
  morphs: MorphTable,
  partNamed: (name: string) => Part,
  traits: Traits,
  figure: Figure,
  levelIndex: number,
): PersonMesh {
  let [vertices, indices] = [0, 0];
  const pieces = wornBy(traits).flatMap((worn): Piece[] => {
    const level = partNamed(worn.part).levels[levelIndex];
    const [plain, strands] = [levelIndex >= FIRST_PLAIN_LEVEL, worn.finish === "hair" || worn.finish === "wisps"];
    const section = {
      ...worn,
      texture: plain ? undefined : worn.texture,
      zone: worn.part.split("/")[0],
      tags: [],
      cutout: strands && !plain,
      twoSided: strands || (worn.finish !== "skin" && levelIndex < 4),
      castsShadow: worn.finish !== "wisps" && worn.finish !== "eye",
      pattern: 0,
      firstVertex: vertices,
      vertexCount: level.dyes.length,
      firstIndex: indices,
      indexCount: level.indices.length,
    };
    vertices += section.vertexCount;
    indices += section.indexCount;
    return section.indexCount > 0 ? [section] : [];
  });
  const mesh: PersonMesh = {
    positions: new Float32Array(vertices * 3),
    normals: new Float32Array(vertices * 3),
    joints: new Uint8Array(vertices * 4),
    weights: new Uint8Array(vertices * 4),
    uvs: new Uint16Array(vertices * 2),
    weave: new Int16Array(vertices * 2),
    colours: new Uint8Array(vertices * 4),
    indices: new Uint16Array(indices),
    pieces,
  };
  const colours = coloursOf(traits);
  const hair = pieces.find(({ finish }) => finish === "hair");
  for (const section of pieces) {
    const level = partNamed(section.part).levels[levelIndex];
    const points = fitPoints(morphs, figure, level);
    if (section.finish === "hard") ground(points);
    const normals = pointNormals(points, level.indices, level.pointOfVertex);
    if (section === hair) roundOff(normals, points, figure);
    for (let vertex = 0; vertex < section.vertexCount; vertex++) {
      const from = level.pointOfVertex[vertex];
      const to = section.firstVertex + vertex;
      for (let k = 0; k < 3; k++) {
        mesh.positions[to * 3 + k] = points[from * 3 + k];
        mesh.normals[to * 3 + k] = normals[from * 3 + k];
      }
      for (let k = 0; k < 4; k++) {
        mesh.joints[to * 4 + k] = level.joints[from * 4 + k];
        mesh.weights[to * 4 + k] = level.jointWeights[from * 4 + k];
      }
    }
    mesh.uvs.set(level.uvs, section.firstVertex * 2);
    for (let i = 0; i < section.indexCount; i++)
      mesh.indices[section.firstIndex + i] = level.indices[i] + section.firstVertex;
    paint(mesh, section, level, colours, hair && partNamed(hair.part).covers);
  }
  return mesh;
}
