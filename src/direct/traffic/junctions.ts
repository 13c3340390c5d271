// Finds where the vehicles of two lanes could touch. Only one of the two lanes uses such a place at a time.
import { boxOf, gapBetween } from "./boxes.ts";
import type { Lane, Stretch } from "./lane.ts";

/** One lane's part of a junction. A vehicle is in it from when its front is at the start until its back is at the end. */
export interface Approach extends Stretch {
  readonly lane: Lane;
  rival: Approach;
  /** The agents who may drive through. */
  readonly holders: Set<number>;
  /** Those who have been refused, each with the step at which it first asked. */
  readonly waiting: Map<number, number>;
}

const CLEARANCE_METRES = 0.1;
const MARGIN_METRES = 1;

/** The least and greatest distance of a vehicle's middle on each of two lanes. */
type Overlap = [number[], number[]];

function findOverlaps(one: Lane, other: Lane): Overlap[] {
  const overlaps: Overlap[] = [];
  const reach = Math.ceil((one.largest.length + other.largest.length) / 2 + 2);
  const boxOn = (lane: Lane, along: number) => boxOf(lane.largest, lane.poseAt(along, lane.largest.length));
  for (const { along, y } of one.marks) {
    const box = boxOn(one, along);
    const passes = [-1, 0, 1].flatMap((end) =>
      other.locate(box.x + end * box.halfLength * box.alongX, y, box.z + end * box.halfLength * box.alongZ),
    );
    for (const [index, pass] of passes.entries()) {
      if (passes.slice(0, index).some((earlier) => Math.abs(earlier.along - pass.along) < reach / 2)) continue;
      for (let there = pass.along - reach; there <= pass.along + reach; there++) {
        const isOwnWake =
          one === other && (there < along || Math.abs(one.metresBetween(along, there, 3 * reach)) < 3 * reach);
        const isOff = !other.path.closed && (there < other.extent.start || there > other.extent.end);
        if (isOwnWake || isOff || gapBetween(box, boxOn(other, there)) > CLEARANCE_METRES) continue;
        const known = overlaps.find(([a, b]) => along < a[1] + 3 && there > b[0] - reach && there < b[1] + reach);
        if (known) {
          known[0][1] = along;
          known[1] = [Math.min(known[1][0], there), Math.max(known[1][1], there)];
        } else
          overlaps.push([
            [along, along],
            [there, there],
          ]);
      }
    }
  }
  return overlaps;
}

/** Whether two lanes have become one there, so that their vehicles simply follow each other. */
function isMerged(lane: Lane, along: number, other: Lane): boolean {
  const { x, z } = lane.placeAt(along);
  return other
    .locate(x, lane.heightAt(along), z)
    .some((pass) => pass.aside < 1 && Math.cos(other.headingAt(pass.along) - lane.headingAt(along)) > 0.97);
}

/** The part of an overlap that vehicles must take turns at. There is none where the lanes are one to begin with. */
function stretchOf(lane: Lane, [from, to]: readonly number[], other: Lane): Stretch | undefined {
  const half = lane.largest.length / 2;
  let merged = from;
  while (merged <= to && (lane === other || !isMerged(lane, merged, other))) merged++;
  if (merged === from) return undefined;
  const start = from + half - 1 - MARGIN_METRES;
  return { start, end: Math.max(start, merged > to ? to - half + 1 + MARGIN_METRES : merged) };
}

export function findApproaches(lanes: readonly Lane[]): Approach[] {
  const pairs = lanes.flatMap((one, index) => lanes.slice(index).map((other) => [one, other]));
  return pairs.flatMap(([one, other]) =>
    findOverlaps(one, other).flatMap((overlap) => {
      const stretches = [stretchOf(one, overlap[0], other), stretchOf(other, overlap[1], one)];
      if (stretches.includes(undefined)) return [];
      const sides = [one, other].map(
        (lane, side) => ({ ...stretches[side], lane, holders: new Set(), waiting: new Map() }) as Approach,
      );
      sides[0].rival = sides[1];
      sides[1].rival = sides[0];
      return sides;
    }),
  );
}
