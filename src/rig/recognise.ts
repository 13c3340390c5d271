import { between } from "../core/math/frames.ts";
import { upTo } from "../core/math/scalar.ts";
import { suggest } from "../core/suggest.ts";
import type { SourceSkeleton } from "../formats/take.ts";
import { JOINT, JOINTS, type JointName, SIDES } from "./humanoid.ts";
import { limbPairs, type Pair } from "./limbs.ts";
import { jointsNamed, LIMB_STEMS, readNames } from "./names.ts";
import { type Limb, Shape } from "./shape.ts";
import { forkOf, lineage, type WorldPose } from "./source.ts";
import { fillTrunk } from "./trunk.ts";

export interface Rig {
  /** The source's joint for each humanoid joint, or -1 where it has none. */
  readonly joints: readonly number[];
  readonly by: "names" | "shape" | "the file's own map";
}

type Fail = (problem: string, remedy: string) => Error;
type Stated = Partial<Record<JointName, number>>;

const LIMB_JOINTS = { leg: ["UpperLeg", "LowerLeg", "Foot"], arm: ["UpperArm", "LowerArm", "Hand"] } as const;
const MOST_CARTOON_STRETCH = 0.8;
const MAP_IT = "If it is a human skeleton, name its joints under the clip's `joints` in the shot.";

function namedLimb(shape: Shape, kind: "leg" | "arm", side: "left" | "right", stated: Stated): Limb | undefined {
  const given = LIMB_JOINTS[kind].map((joint) => stated[`${side}${joint}`]);
  const [uppers, middles, ends] = given.map((joint, k) =>
    joint === undefined ? jointsNamed(shape.skeleton, side, LIMB_STEMS[kind][k]) : [joint],
  );
  const limbs = ends.flatMap((end) =>
    middles.flatMap((middle) => uppers.toReversed().map((upper): Limb => [upper, middle, end])),
  );
  return given.includes(undefined) ? limbs.find((limb) => shape.isLimb(limb, MOST_CARTOON_STRETCH)) : limbs[0];
}

function findLimbs(shape: Shape, stated: Stated, fail: Fail): { legs: Pair; arms: Pair; named: boolean } {
  const [legs, arms] = (["leg", "arm"] as const).map((kind) => {
    const [left, right] = SIDES.map(({ name }) => namedLimb(shape, kind, name, stated));
    return left && right ? ([left, right] as Pair) : undefined;
  });
  if (legs && arms && (stated.leftFoot !== undefined || shape.depthOf(legs) <= shape.depthOf(arms)))
    return { legs, arms, named: true };
  const related = (a: Pair, b: Pair): boolean =>
    a.some((one) =>
      b.some(
        (other) =>
          lineage(shape.skeleton, one[2]).includes(other[1]) || lineage(shape.skeleton, other[2]).includes(one[1]),
      ),
    );
  const pairs = limbPairs(shape);
  const first = (legs && arms ? undefined : (legs ?? arms)) ?? pairs[0];
  const second =
    first &&
    pairs.find((pair) => !related(pair, first) && shape.limbLength(pair[0]) > 0.3 * shape.limbLength(first[0]));
  if (!second) {
    const missing = !first ? "leftUpperLeg, or for any other limb" : first === arms ? "leftUpperLeg" : "leftUpperArm";
    throw fail(
      `This is no humanoid: none of its ${shape.skeleton.names.length} joints can serve for ${missing}.`,
      MAP_IT,
    );
  }
  const [lower, upper] = [first, second].sort((a, b) => shape.depthOf(a) - shape.depthOf(b));
  if (lower === legs) return { legs, arms: upper, named: false };
  // An animator's foot controls can be as long as legs, but hang from the root and not from the trunk.
  const nearness = (pair: Pair): number =>
    lineage(shape.skeleton, forkOf(shape.skeleton, pair[0][0], upper[0][0])).length;
  const nearer = pairs.find(
    (pair) =>
      !related(pair, upper) &&
      nearness(pair) > nearness(lower) &&
      shape.depthOf(pair) < shape.depthOf(upper) - 0.3 * shape.limbLength(pair[0]) &&
      shape.limbLength(pair[0]) > 0.55 * shape.limbLength(lower[0]),
  );
  return { legs: nearer ?? lower, arms: upper, named: false };
}

/** The first joint below the ankle that lies clear of it. */
function toesOf(shape: Shape, leg: Limb): number {
  const below = shape.chainFrom(leg[2]).slice(1);
  return below.find((joint) => shape.distance(leg[2], joint) > 0.06 * shape.limbLength(leg)) ?? -1;
}

/** Knees bend forwards and toes point forwards, which tells left from right whatever the names say. */
function leftFirst(shape: Shape, legs: Pair): number {
  const votes = shape.poses.flatMap(({ positions: at }) =>
    legs.map((leg) => {
      const [thigh, shin, toes] = [
        between(at[leg[0]], at[leg[1]]),
        between(at[leg[1]], at[leg[2]]),
        toesOf(shape, leg),
      ];
      const hinge = thigh.normalize().cross(shin.normalize());
      if (toes >= 0) hinge.add(between(at[leg[2]], at[toes]).normalize().cross(shin));
      return hinge.dot(between(at[legs[1][0]], at[legs[0][0]]).normalize());
    }),
  );
  return votes.reduce((sum, vote) => sum + vote, 0) / votes.length;
}

/** Finds the humanoid's joints in someone else's skeleton. `poses` are a few dozen moments of its motion. */
export function recognise(
  skeleton: SourceSkeleton,
  poses: readonly WorldPose[],
  given: Partial<Record<JointName, string>>,
  fail: Fail,
): Rig {
  const stated: Stated = Object.fromEntries(Object.entries(skeleton.roles ?? {}).filter(([role]) => role in JOINT));
  for (const [role, name] of Object.entries(given)) {
    if (!skeleton.names.includes(name))
      throw fail(`It has no joint called "${name}" for ${role}.`, suggest(name, skeleton.names));
    stated[role as JointName] = skeleton.names.indexOf(name);
  }
  const shape = new Shape(skeleton, poses);
  const { legs, arms, named } = findLimbs(shape, stated, fail);
  const sure = leftFirst(shape, legs);
  const swapped = stated.leftUpperLeg === undefined && (named ? sure < -0.25 : sure < 0);
  if (swapped) legs.reverse();
  const sameSide = poses.reduce(
    (sum, { positions: at }) =>
      sum + between(at[legs[1][0]], at[legs[0][0]]).dot(between(at[arms[1][0]], at[arms[0][0]])),
    0,
  );
  if (sameSide < 0 && stated.leftUpperArm === undefined) arms.reverse();

  const joints = upTo(JOINTS.length).map(() => -1);
  const roots = [...legs, ...arms].map(([upper]) => lineage(skeleton, upper)[0]);
  if (new Set(roots).size > 1) throw fail("Its arms and legs do not hang from one trunk.", MAP_IT);
  fillTrunk(joints, shape, legs, arms);
  SIDES.forEach((side, index) => {
    [joints[side.upperLeg], joints[side.lowerLeg], joints[side.foot]] = legs[index];
    [joints[side.upperArm], joints[side.lowerArm], joints[side.hand]] = arms[index];
    joints[side.toes] = toesOf(shape, legs[index]);
    const above = skeleton.parents[arms[index][0]];
    if (!lineage(skeleton, arms[1 - index][0]).includes(above)) joints[side.shoulder] = above;
  });
  for (const [role, joint] of Object.entries(stated)) joints[JOINT[role as JointName]] = joint;
  const misnamed = swapped && readNames(skeleton.names)[legs[0][0]].side === "right";
  return { joints, by: skeleton.roles ? "the file's own map" : named && !misnamed ? "names" : "shape" };
}
