// Infers when two performers' hands are joined. A solved capture leaves joined palms a hand's length apart or more, so
// the gap alone does not tell: a grip is a gap that is small and steady, and a slap is a brief approach of raised hands.
import type { Vector3 } from "three";

export const HAND_SAMPLES_A_SECOND = 24;

/** One arm at each sample, in leg lengths. */
export interface HandTrack {
  readonly palms: readonly Vector3[];
  readonly shoulders: readonly Vector3[];
}

export interface Hold {
  /** Seconds of the clip. */
  readonly from: number;
  readonly to: number;
  /** This side's arm and the partner's, where 0 is the left. */
  readonly arms: readonly [number, number];
  /** Whether it is a slap of raised hands, as in a high five. */
  readonly isHigh: boolean;
}

/** Leg lengths between palms: a grip begins under the first, and lasts under the second while the gap is steady. */
const GRIP_GAP = { closed: 0.25, stretched: 0.45 };
/** Leg lengths a second. */
const STEADY_GAP = 1;
const LEAST_GRIP_SAMPLES = 6;
/** Leg lengths within which a brief approach is a touch, and within which it is one if both hands are raised. */
const SLAP_GAP = { low: 0.15, raised: 0.45 };

type Samples = [first: number, last: number, isHigh: boolean];

function findGrips(gaps: readonly number[]): Samples[] {
  const joins = (sample: number, next: number): boolean =>
    gaps[next] < GRIP_GAP.closed ||
    (gaps[next] < GRIP_GAP.stretched && Math.abs(gaps[next] - gaps[sample]) * HAND_SAMPLES_A_SECOND < STEADY_GAP);
  const grips: Samples[] = [];
  for (let first = 0; first < gaps.length; first++) {
    if (gaps[first] >= GRIP_GAP.closed) continue;
    let last = first;
    while (joins(last, last + 1)) last++;
    const closed = gaps.slice(first, last + 1).filter((gap) => gap < GRIP_GAP.closed).length;
    if (closed >= LEAST_GRIP_SAMPLES) grips.push([first, last, false]);
    first = last;
  }
  return grips;
}

function findSlaps(gaps: readonly number[], hands: readonly HandTrack[]): Samples[] {
  return gaps.flatMap((gap, sample): Samples[] => {
    const areRaised = hands.every(({ palms, shoulders }) => palms[sample].y > shoulders[sample].y);
    const isNearest = gap < gaps[sample - 1] && gap <= gaps[sample + 1];
    return isNearest && gap < (areRaised ? SLAP_GAP.raised : SLAP_GAP.low)
      ? [[sample - 0.75, sample + 0.75, areRaised]]
      : [];
  });
}

/** A hand holds one other at a time, and the longer hold wins. */
function dropConflicts(holds: readonly Hold[]): Hold[] {
  const kept: Hold[] = [];
  for (const hold of holds.toSorted((a, b) => b.to - b.from - (a.to - a.from))) {
    const conflicts = ({ from, to, arms }: Hold): boolean =>
      from <= hold.to && to >= hold.from && (arms[0] === hold.arms[0] || arms[1] === hold.arms[1]);
    if (!kept.some(conflicts)) kept.push(hold);
  }
  return kept.sort((a, b) => a.from - b.from);
}

/** Each side has a track for each arm. */
export function findHolds(own: readonly HandTrack[], other: readonly HandTrack[]): Hold[] {
  const holds: Hold[] = [];
  for (const [arm, hand] of own.entries())
    for (const [otherArm, otherHand] of other.entries()) {
      const gaps = hand.palms.map((palm, sample) => palm.distanceTo(otherHand.palms[sample]));
      for (const [first, last, isHigh] of [...findGrips(gaps), ...findSlaps(gaps, [hand, otherHand])])
        holds.push({
          from: first / HAND_SAMPLES_A_SECOND,
          to: last / HAND_SAMPLES_A_SECOND,
          arms: [arm, otherArm],
          isHigh,
        });
    }
  return dropConflicts(holds);
}
