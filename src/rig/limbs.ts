// Finds arms and legs in a skeleton from its shape and how it moves.
import { mean, upTo } from "../core/math/scalar.ts";
import type { SourceSkeleton } from "../formats/take.ts";
import { childrenOf, forkOf, lineage, type WorldPose } from "./source.ts";

/** A limb's upper, middle and end joints. */
export type Limb = readonly [number, number, number];

export class Shape {
  /** The length of the longest chain of bones below each joint. */
  readonly reach: number[];

  constructor(
    readonly skeleton: SourceSkeleton,
    readonly poses: readonly WorldPose[],
  ) {
    const { parents } = skeleton;
    this.reach = parents.map(() => 0);
    for (let joint = parents.length - 1; joint >= 0; joint--)
      if (parents[joint] >= 0)
        this.reach[parents[joint]] = Math.max(this.reach[parents[joint]], this.reachThrough(joint));
  }

  distance(a: number, b: number): number {
    return mean(this.poses.map(({ positions }) => positions[a].distanceTo(positions[b])));
  }

  /** How much the distance between two joints changes, as a fraction of it. */
  give(a: number, b: number): number {
    const lengths = this.poses.map(({ positions }) => positions[a].distanceTo(positions[b]));
    return (Math.max(...lengths) - Math.min(...lengths)) / (mean(lengths) || 1);
  }

  /** End sites are often made up, so a last bone counts for no more than the one before it. */
  private reachThrough(joint: number): number {
    const { parents } = this.skeleton;
    const [parent, own] = [parents[joint], this.distance(joint, parents[joint])];
    return parents.includes(joint)
      ? own + this.reach[joint]
      : Math.min(own, parents[parent] < 0 ? 0 : this.distance(parent, parents[parent]) * 1.3);
  }

  /** The longest chain of joints that starts at this one. */
  chainFrom(joint: number): number[] {
    const children = childrenOf(this.skeleton, joint).sort((a, b) => this.reachThrough(b) - this.reachThrough(a));
    return children.length === 0 ? [joint] : [joint, ...this.chainFrom(children[0])];
  }

  limbLength([upper, middle, end]: Limb): number {
    return this.distance(upper, middle) + this.distance(middle, end);
  }

  /** Two rigid bones of like length, one below the other. */
  isLimb([upper, middle, end]: Limb): boolean {
    const line = lineage(this.skeleton, end);
    if (!(line.indexOf(upper) >= 0 && line.indexOf(upper) < line.indexOf(middle) && middle !== end)) return false;
    const ratio = this.distance(upper, middle) / this.distance(middle, end);
    return ratio > 0.55 && ratio < 1.9 && this.give(upper, middle) < 0.2 && this.give(middle, end) < 0.2;
  }

  /** The two longest rigid bones of like length in a chain. Twist joints between them are passed over. */
  private limbIn(chain: readonly number[]): Limb | undefined {
    let [best, highest] = [undefined as Limb | undefined, 0];
    const joints = chain.slice(0, 12);
    for (const end of upTo(joints.length))
      for (const middle of upTo(end))
        for (const upper of upTo(middle)) {
          const limb: Limb = [joints[upper], joints[middle], joints[end]];
          const [first, second] = [this.distance(limb[0], limb[1]), this.distance(limb[1], limb[2])];
          const slack = this.give(limb[0], limb[1]) + this.give(limb[1], limb[2]);
          // Each joint that is passed over costs a little: without motion, nothing else tells a hand from a forearm.
          const score =
            (Math.min(first, second) - 0.3 * Math.abs(first - second)) * (1 - 30 * slack) * 0.85 ** (end - upper - 2);
          if (score > highest * 1.001 && this.isLimb(limb)) [best, highest] = [limb, score];
        }
    return best;
  }

  /** Pairs of like limbs that hang from one joint, longest first. Fingers and strands of hair come out shorter. */
  limbPairs(): [Limb, Limb][] {
    const { parents } = this.skeleton;
    const limbs = parents.map((parent, joint) =>
      parent >= 0 && childrenOf(this.skeleton, parent).length > 1 ? this.limbIn(this.chainFrom(joint)) : undefined,
    );
    const alike = (a: number, b: number): boolean => Math.abs(a - b) < 0.14 * Math.max(a, b);
    const pairs = limbs.flatMap((a, i) =>
      limbs.flatMap((b, j): [Limb, Limb][] => {
        if (!a || !b || j <= i || parents[i] !== parents[j]) return [];
        const same =
          alike(this.limbLength(a), this.limbLength(b)) &&
          alike(this.distance(parents[i], a[0]), this.distance(parents[i], b[0]));
        return same && lineage(this.skeleton, a[2]).length === lineage(this.skeleton, b[2]).length ? [[a, b]] : [];
      }),
    );
    return pairs.sort((a, b) => this.limbLength(b[0]) - this.limbLength(a[0]));
  }

  /** The length of the bones from the root to where a pair of limbs parts. */
  depthOf([a, b]: readonly Limb[]): number {
    const line = lineage(this.skeleton, forkOf(this.skeleton, a[0], b[0]));
    return line.slice(1).reduce((sum, joint, i) => sum + this.distance(line[i], joint), 0);
  }
}
