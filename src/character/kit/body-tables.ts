import { Vector3 } from "three";
import { upTo } from "../../core/math/scalar.ts";
import { JOINTS } from "../../rig/humanoid.ts";
import { BODY_POINTS, baseFile, bonePoints, meanOfPoints } from "../data/base-mesh.ts";
import { BONE_OF_JOINT } from "../data/bone-folding.ts";
import { triangulate } from "../data/package-files.ts";
import { type BodyTables, LANDMARKS, type Landmark, type MorphTable, STOUTNESS_GRID } from "../person/kit-types.ts";
import { averageBuild, type Build, PROPORTIONS, SEXES, SHAPE_SETS } from "../person/targets.ts";

import { bakeMorphTable, morphWhole } from "./morph-table.ts";

function landmarkPoints(): Record<Landmark, number[]> {
  const body = morphWhole(averageBuild("female", { fat: 1 }));
  const [hip, knee, ankle, shoulder] = ["upperleg01.L", "lowerleg01.L", "foot.L", "upperarm01.L"].map((bone) =>
    meanOfPoints(body, bonePoints(bone)),
  );
  const points = upTo(BODY_POINTS).map((point) => ({ point, at: new Vector3().fromArray(body, point * 3) }));
  const furthest = (score: (at: Vector3) => number, within: (at: Vector3) => boolean): number[] => [
    points.filter(({ at }) => at.x >= 0 && within(at)).reduce((a, b) => (score(b.at) > score(a.at) ? b : a)).point,
  ];
  const onFoot = (at: Vector3): boolean => at.y < ankle.y;
  const level = (y: number, widest: number) => (at: Vector3) => Math.abs(at.y - y) < 0.02 && at.x < widest;
  return {
    ...Object.fromEntries(JOINTS.map((joint) => [joint, bonePoints(BONE_OF_JOINT[joint])])),
    crown: furthest(
      (at) => at.y,
      () => true,
    ),
    sole: furthest((at) => -at.y, onFoot),
    heel: furthest((at) => -at.z, onFoot),
    toeTip: furthest((at) => at.z, onFoot),
    indexKnuckle: bonePoints("finger2-1.L"),
    littleKnuckle: bonePoints("finger5-1.L"),
    hipSide: furthest((at) => at.x, level(hip.y - 0.04, 0.3)),
    chestSide: furthest((at) => at.x, level(shoulder.y - 0.2, 0.21)),
    belly: furthest((at) => at.z, level(hip.y + 0.09, 0.05)),
    seat: furthest((at) => -at.z, level(hip.y, 0.2)),
    thighFront: furthest((at) => at.z, level((hip.y + knee.y) / 2, 0.3)),
  } as Record<Landmark, number[]>;
}

function landmarkTable(points: Record<Landmark, number[]>): MorphTable {
  const { base, offsets, rowCount } = bakeMorphTable();
  const width = rowCount * 3;
  const meanOffset = (members: number[], cell: number): number =>
    Math.round(members.reduce((sum, point) => sum + offsets[point * width + cell], 0) / members.length);
  return {
    rowCount,
    base: Float32Array.from(LANDMARKS.flatMap((name) => meanOfPoints(base, points[name]).toArray())),
    offsets: Int16Array.from(LANDMARKS.flatMap((name) => upTo(width).map((cell) => meanOffset(points[name], cell)))),
  };
}

/** The volume inside closed triangles. */
export function volumeOf(positions: Float32Array, triangles: readonly number[]): number {
  const [a, b, c] = [new Vector3(), new Vector3(), new Vector3()];
  let sum = 0;
  for (let at = 0; at < triangles.length; at += 3) {
    a.fromArray(positions, triangles[at] * 3);
    sum += a.dot(b.fromArray(positions, triangles[at + 1] * 3).cross(c.fromArray(positions, triangles[at + 2] * 3)));
  }
  return sum / 6;
}

export function bakeBodyTables(): BodyTables {
  const points = landmarkPoints();
  const triangles = triangulate(baseFile()).points;
  const along = (body: Float32Array, axis: number, from: Landmark, to: Landmark): number =>
    body[points[to][0] * 3 + axis] - body[points[from][0] * 3 + axis];
  const stoutness = (build: Build): number => {
    const body = morphWhole(build, BODY_POINTS);
    return Math.log(volumeOf(body, triangles) / along(body, 1, "sole", "crown") ** 3);
  };
  const { stage: stages, muscle: muscles, tall: talls, fat: fats } = STOUTNESS_GRID;
  const grid = SEXES.flatMap((sex) =>
    stages.flatMap((stage) =>
      muscles.flatMap((muscle) =>
        talls.flatMap((tall) => fats.map((fat) => averageBuild(sex, { stage, muscle, tall, fat }))),
      ),
    ),
  );
  const shifts = SEXES.map((sex) => {
    const shift = (changes: Partial<Build>): number =>
      stoutness(averageBuild(sex, changes)) - stoutness(averageBuild(sex));
    const sets = SHAPE_SETS.map((set) => [set, shift({ blend: SHAPE_SETS.map((other) => Number(other === set)) })]);
    const sliders = Object.keys(PROPORTIONS).flatMap((name) => [
      [`${name}+`, shift({ sliders: { [name]: 1 } })],
      [`${name}-`, shift({ sliders: { [name]: -1 } })],
    ]);
    return [sex, Object.fromEntries([...sets, ...sliders])];
  });
  return {
    landmarks: landmarkTable(points),
    stoutness: Float32Array.from(grid, stoutness),
    stoutnessShifts: Object.fromEntries(shifts),
  };
}
