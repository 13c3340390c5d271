import { between, sumOf } from "../core/math/frames.ts";
import { upTo } from "../core/math/scalar.ts";
import { suggest } from "../core/suggest.ts";
import type { SourceSkeleton } from "../formats/take.ts";
import { JOINT, JOINTS, type JointName, SIDES } from "./humanoid.ts";
import { type Limb, Shape } from "./limbs.ts";
import { jointsNamed, LIMB_STEMS, readName } from "./names.ts";
import { childrenOf, forkOf, lineage, type WorldPose } from "./source.ts";

export interface Rig {
  /** The source's joint for each humanoid joint, or -1 where it has none. */
  readonly joints: readonly number[];
  readonly by: "names" | "shape" | "the file's own map";
}

type Fail = (problem: string, remedy: string) => Error;
type Pair = [Limb, Limb];
type Stated = Partial<Record<JointName, number>>;

const LIMB_JOINTS = { leg: ["UpperLeg", "LowerLeg", "Foot"], arm: ["UpperArm", "LowerArm", "Hand"] } as const;
const MAP_IT = "If it is a human skeleton, name its joints under the clip's `joints` in the shot.";

function namedLimb(shape: Shape, kind: "leg" | "arm", side: "left" | "right", stated: Stated): Limb | undefined {
  const given = LIMB_JOINTS[kind].map((joint) => stated[`${side}${joint}`]);
  const [uppers, middles, ends] = given.map((joint, k) =>
    joint === undefined ? jointsNamed(shape.skeleton, side, LIMB_STEMS[kind][k]) : [joint],
  );
  const limbs = ends.flatMap((end) =>
    middles.flatMap((middle) => uppers.toReversed().map((upper): Limb => [upper, middle, end])),
  );
  return given.includes(undefined) ? limbs.find((limb) => shape.isLimb(limb)) : limbs[0];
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
  const pairs = shape.limbPairs();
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
  return { legs: lower, arms: upper, named: false };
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

function fillTrunk(joints: number[], shape: Shape, legs: Pair, arms: Pair, fail: Fail): void {
  const { skeleton } = shape;
  const [hips, armFork] = [legs, arms].map(([a, b]) => forkOf(skeleton, a[0], b[0]));
  if (hips < 0 || armFork < 0 || forkOf(skeleton, hips, armFork) < 0)
    throw fail("Its arms and legs do not hang from one trunk.", MAP_IT);
  const toArm = lineage(skeleton, armFork);
  const spine = toArm.slice(toArm.indexOf(forkOf(skeleton, hips, armFork)));
  const { positions } = shape.poses[0];
  const [pelvis, shoulders] = [legs, arms].map(([a, b]) =>
    sumOf([positions[a[0]], positions[b[0]]]).multiplyScalar(0.5),
  );
  const rise = (joint: number): number =>
    between(pelvis, positions[joint]).dot(between(pelvis, shoulders)) / pelvis.distanceToSquared(shoulders);
  // A bone turns all that is above its joint, so each of ours takes the last joint below its own middle.
  const boneAt = (fraction: number): number => spine.findLast((joint) => rise(joint) <= fraction) ?? spine[0];
  [joints[JOINT.hips], joints[JOINT.spine], joints[JOINT.chest], joints[JOINT.upperChest]] = [
    hips,
    boneAt(0.36),
    boneAt(0.68),
    boneAt(0.93),
  ];

  const limbs = new Set([...legs, ...arms].flatMap((limb) => lineage(skeleton, limb[2])));
  const branches = spine
    .slice(-2)
    .flatMap((joint) => childrenOf(skeleton, joint))
    .filter((joint) => !limbs.has(joint));
  const tops = branches
    .map((joint) => shape.chainFrom(joint))
    .sort((a, b) => rise(b[b.length - 1]) - rise(a[a.length - 1]));
  const named = jointsNamed(skeleton, undefined, /^head$/).find((joint) =>
    lineage(skeleton, joint).some((above) => branches.includes(above)),
  );
  const chain = tops[0] ?? [];
  const moving = chain.filter((joint) => skeleton.parents.includes(joint)).slice(0, 4);
  joints[JOINT.head] = named ?? moving.findLast((joint) => rise(joint) < 1.6) ?? chain[0] ?? -1;
  const neck =
    joints[JOINT.head] < 0
      ? []
      : lineage(skeleton, joints[JOINT.head])
          .filter((joint) => !limbs.has(joint))
          .slice(0, -1);
  joints[JOINT.neck] = neck.at(-1) ?? -1;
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
  fillTrunk(joints, shape, legs, arms, fail);
  SIDES.forEach((side, index) => {
    [joints[side.upperLeg], joints[side.lowerLeg], joints[side.foot]] = legs[index];
    [joints[side.upperArm], joints[side.lowerArm], joints[side.hand]] = arms[index];
    joints[side.toes] = toesOf(shape, legs[index]);
    const above = skeleton.parents[arms[index][0]];
    if (!lineage(skeleton, arms[1 - index][0]).includes(above)) joints[side.shoulder] = above;
  });
  for (const [role, joint] of Object.entries(stated)) joints[JOINT[role as JointName]] = joint;
  const misnamed = swapped && readName(skeleton.names[legs[0][0]]).side === "right";
  return { joints, by: skeleton.roles ? "the file's own map" : named && !misnamed ? "names" : "shape" };
}
