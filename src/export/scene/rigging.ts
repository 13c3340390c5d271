import type { ImportedAssets } from "../../character/imported/casting.ts";
import type { ModelSkeleton } from "../../character/imported/model-types.ts";
import { loadModelSkeleton, loadModelSummary } from "../../character/imported/store.ts";
import type { PersonMesh } from "../../character/mesh.ts";
import { buildPersonMesh } from "../../character/store.ts";
import { memo } from "../../core/memo.ts";
import type { BakedMotion } from "./baked-motion.ts";
import { type KeyedJoint, rigJoints, sourceJoints } from "./joints.ts";

/** An agent's joints, and a mesh that is weighted to them. */
export interface Rigging {
  readonly joints: readonly KeyedJoint[];
  readonly mesh: PersonMesh;
}

/** Given `keptSkeletons`, the agents whom those models play keep their own joints. */
export function createRigger(
  level: number,
  keptSkeletons?: ImportedAssets["own"],
): (motion: BakedMotion) => Promise<Rigging> {
  const own = keptSkeletons ?? {};
  const modelOf = memo((hash: string) => Promise.all([loadModelSkeleton(own, hash), loadModelSummary(own, hash)]));
  return async (motion) => {
    const { person } = motion.animated;
    const mesh = await buildPersonMesh(person, level, motion.sources);
    const hash = person.recipe.model;
    if (!keptSkeletons || !hash || person.anatomy.chassis) return { joints: rigJoints(motion), mesh };
    const [skeleton, { anatomy }] = await modelOf(hash);
    return {
      joints: sourceJoints(motion, skeleton as ModelSkeleton, person.anatomy.height / anatomy.height),
      // A file may have more joints than a byte can number.
      mesh: { ...mesh, ...skeleton?.levels[level] } as unknown as PersonMesh,
    };
  };
}
