import { between } from "../../core/math/frames.ts";
import { mean } from "../../core/math/scalar.ts";
import { JOINT } from "../humanoid.ts";
import { childrenOf, forkOf, lineage } from "../source.ts";
import type { Pair } from "./limbs.ts";
import { jointsNamed } from "./names.ts";
import type { Shape } from "./shape.ts";

/** Chooses the joints from the hips to the head by where they lie, since rigs have from one to a dozen there. */
export function fillTrunk(joints: number[], shape: Shape, legs: Pair, arms: Pair): void {
  const { skeleton } = shape;
  const [hips, armFork] = [legs, arms].map(([a, b]) => forkOf(skeleton, a[0], b[0]));
  const toArm = lineage(skeleton, armFork);
  const spine = toArm.slice(toArm.indexOf(forkOf(skeleton, hips, armFork)));
  /** From 0 at the hip joints to 1 at the shoulders. */
  const rise = (joint: number): number =>
    mean(
      shape.poses.map(({ positions }) => {
        const [pelvis, shoulders] = [legs, arms].map(([a, b]) => positions[a[0]].clone().lerp(positions[b[0]], 0.5));
        return between(pelvis, positions[joint]).dot(between(pelvis, shoulders)) / pelvis.distanceToSquared(shoulders);
      }),
    );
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
  // The last joint is the crown, unless that would leave no neck. A BVH End Site is never more than a tip.
  const tipIsHead = chain.length === 2 && !skeleton.names[chain[1]].endsWith(" end");
  const moving = chain.slice(0, tipIsHead ? 2 : -1).slice(0, 4);
  // Eyes and a jaw hang from the head.
  const face = chain.slice(0, 4).find((joint) => childrenOf(skeleton, joint).length > 2 && rise(joint) > 1.1);
  joints[JOINT.head] = named ?? face ?? moving.findLast((joint) => rise(joint) < 1.6) ?? chain[0] ?? -1;
  const neck =
    joints[JOINT.head] < 0
      ? []
      : lineage(skeleton, joints[JOINT.head])
          .filter((joint) => !limbs.has(joint))
          .slice(0, -1);
  joints[JOINT.neck] = neck.at(-1) ?? -1;
}
