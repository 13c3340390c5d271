import { MeshoptSimplifier } from "meshoptimizer";
import { clamp, upTo } from "../../core/math/scalar.ts";
import { PARENTS } from "../../rig/humanoid.ts";
import { hostOf } from "../../rig/twist.ts";
import { DYES, type Dye, FIRST_PLAIN_LEVEL, LEVEL_ERRORS_METRES, type PartLevel } from "../person/kit-types.ts";
import { pointNormals } from "../person/normals.ts";
import type { Surface } from "./surface.ts";

export const LAST_LEVEL_WITH_EYES = 3;

export interface LevelPlan {
  readonly surface: Surface;
  /** The share of a level's error that the part may use while its eyes are drawn. By default all of it. */
  readonly closeUpShare?: number;
  dyeOf(triangle: number): Dye;
  /** Factors on the dye, where 128 is 1. At a plain level they include the texture's mean. */
  shadeOf(point: number, plain: boolean): readonly number[];
  /** How far the part moves outwards, as a fraction of the error, so that it stays over what it covers. */
  liftOf(dye: Dye, point: number): number;
}

/** Numbers values in the order that they are first seen. */
class Numbering {
  readonly values: number[] = [];
  private readonly numbers = new Map<number, number>();

  of(value: number): number {
    if (!this.numbers.has(value)) this.numbers.set(value, this.values.push(value) - 1);
    return this.numbers.get(value) as number;
  }
}

interface Vertex {
  readonly point: number;
  readonly uv: number;
  readonly dye: Dye;
}

function splitVertices({ surface, dyeOf }: LevelPlan, plain: boolean): { vertices: Vertex[]; indices: Uint32Array } {
  const [numbering, vertices] = [new Numbering(), [] as Vertex[]];
  const indices = Uint32Array.from(surface.triangles.points, (point, corner) => {
    const vertex = { point, uv: plain ? 0 : surface.triangles.uvs[corner], dye: dyeOf(Math.floor(corner / 3)) };
    const index = numbering.of((vertex.uv * 65536 + point) * DYES.length + DYES.indexOf(vertex.dye));
    vertices[index] = vertex;
    return index;
  });
  return { vertices, indices };
}

const depthOf = (joint: number): number => (joint === 0 ? 0 : 1 + depthOf(PARENTS[joint]));

/** Rises by 1 across every joint. It keeps points at knees and elbows, which are straight when they are simplified. */
function bendOf({ joints, weights }: Surface, point: number): number {
  return upTo(4).reduce((sum, k) => sum + (depthOf(hostOf(joints[point * 4 + k])) * weights[point * 4 + k]) / 255, 0);
}

/** Simplifies a part once, for every body that will wear it. */
export async function bakeLevel(plan: LevelPlan, level: number): Promise<PartLevel> {
  await MeshoptSimplifier.ready;
  const { surface } = plan;
  const error = LEVEL_ERRORS_METRES[level] * (level <= LAST_LEVEL_WITH_EYES ? (plan.closeUpShare ?? 1) : 1);
  const plain = level >= FIRST_PLAIN_LEVEL;
  const { vertices, indices: all } = splitVertices(plan, plain);
  const normals = pointNormals(surface.positions, surface.triangles.points);
  const positions = Float32Array.from(
    vertices.flatMap(({ point }) => [...surface.positions.subarray(point * 3, point * 3 + 3)]),
  );
  const attributes = Float32Array.from(
    vertices.flatMap(({ point, uv }) => [surface.uvs[uv * 2], surface.uvs[uv * 2 + 1], bendOf(surface, point)]),
  );
  let count = all.length;
  if (error > 0 && count > 0) {
    const weights = plain ? [0, 0, 0.02] : [1.5, 1.5, 0.002];
    [count] = MeshoptSimplifier.simplifyWithUpdate(all, positions, 3, attributes, 3, weights, null, 0, error, [
      "ErrorAbsolute",
      "Prune",
    ]);
  }

  const [kept, points, basePoints] = [new Numbering(), new Numbering(), [...surface.rulers]];
  const indices = Uint16Array.from(all.subarray(0, count), (vertex) => kept.of(vertex));
  const offsets: number[] = [];
  const pointOfVertex = Uint16Array.from(kept.values, (vertex) => {
    const { point, dye } = vertices[vertex];
    const index = points.of(point);
    for (let axis = 0, at = point * 3; axis < 3; axis++, at++)
      offsets[index * 3 + axis] =
        surface.offsets[at] +
        positions[vertex * 3 + axis] -
        surface.positions[at] +
        normals[at] * plan.liftOf(dye, point) * error;
    return index;
  });
  const anchorNumbers = new Numbering();
  const anchors = Uint16Array.from(
    points.values.flatMap((point) =>
      surface.anchors[point].map((anchor) => basePoints.length + anchorNumbers.of(anchor)),
    ),
  );
  const fours = (values: Uint8Array): Uint8Array =>
    Uint8Array.from(points.values.flatMap((point) => [...values.subarray(point * 4, point * 4 + 4)]));
  return {
    basePoints: Uint16Array.from([...basePoints, ...anchorNumbers.values]),
    spans: surface.spans,
    anchors,
    anchorWeights: Float32Array.from(points.values.flatMap((point) => surface.anchorWeights[point])),
    offsets: Float32Array.from(offsets),
    joints: fours(surface.joints),
    jointWeights: fours(surface.weights),
    pointOfVertex,
    uvs: Uint16Array.from(
      kept.values.flatMap((vertex) => [0, 1].map((k) => Math.round(clamp(attributes[vertex * 3 + k], 0, 1) * 65535))),
    ),
    dyes: Uint8Array.from(kept.values, (vertex) => DYES.indexOf(vertices[vertex].dye)),
    shades: Uint8Array.from(kept.values.flatMap((vertex) => plan.shadeOf(vertices[vertex].point, plain))),
    indices,
  };
}
