// Leads an edited path round the obstacles that it runs into, and back on to itself in time. The path is read at a
// mend's knots, outwards from the origin, and each detour reads only so far ahead, so that none depends on the cut.
import { CURVE, isPresent, SAMPLES_A_SECOND } from "../../animate/curves.ts";
import { lerp, upTo } from "../../core/math/scalar.ts";
import type { Navigator, Point } from "../../scene/navigation/navigator.ts";
import { lengthsAlong } from "../../scene/places.ts";
import { nearestOnLine } from "../../scene/regions.ts";
import type { DirectedAgent, SampleRange } from "../agent.ts";
import { KNOT_SAMPLES, type Mend } from "../collisions/offsets.ts";

/** In knots: the longest that a path may be inside an obstacle, and how long before and after that a detour lasts. */
const LONGEST_INSIDE = 18;
const LEAD = 6;
const REACH = LONGEST_INSIDE + 2 * LEAD;
/** The knots next to the origin never move. */
const FIRST_FREE = 2;
/** The navmesh keeps clear of walls, so a path that is over its edge by less than this touches nothing. */
const GRAZE_METRES = 0.12;
/** Corners are passed this much wider, since smoothing cuts them. */
const CORNER_METRES = 0.25;
/** A detour that would need more than this many times the path's own speed is not taken. */
const MOST_HASTE = 1.7;

/** Where and when a path enters an obstacle, and whether a way round was found. */
export interface Crossing {
  readonly seconds: number;
  readonly x: number;
  readonly z: number;
  readonly found: boolean;
}

/** The samples of the edited tracks that are read in order to find the detours over those. */
export const samplesToDetour = ([first, last]: SampleRange): SampleRange => [
  first - REACH * KNOT_SAMPLES,
  last + REACH * KNOT_SAMPLES,
];

const isClear = ({ walls }: Navigator, from: Point, to: Point): boolean =>
  walls.isClearBetween(from.x, from.y, from.z, to.x, to.y, to.z);

/** How far over the edge of the floor a place is. It is 0 on the floor, and also deep inside an obstacle. */
const depthOf = ({ walls }: Navigator, { x, y, z }: Point): number => Math.max(0, -walls.nearest(x, y, z, 1));

/** Whether a step leaves the floor, or goes properly into something from just over its edge. */
function enters(navigator: Navigator, from: Point, to: Point): boolean {
  if (!isClear(navigator, from, to)) return true;
  const depth = depthOf(navigator, from);
  return depth > 0 && depth <= GRAZE_METRES && depthOf(navigator, to) > GRAZE_METRES;
}

const staysNear = (line: readonly Point[], other: readonly Point[]): boolean =>
  line.every(({ x, z }) => nearestOnLine(other, x, z).distance < GRAZE_METRES);

/** The whole way from one place to another, if it ends right there. */
function findWay(navigator: Navigator, from: Point, to: Point): Point[] | undefined {
  const { corners, reaches } = navigator.findRoute(from, to);
  const end = corners[corners.length - 1];
  return reaches && Math.hypot(end.x - to.x, end.z - to.z) < 0.01 ? [from, ...corners.slice(0, -1), to] : undefined;
}

function widenCorners(navigator: Navigator, way: readonly Point[]): Point[] {
  return way.map((corner, i) => {
    if (i === 0 || i === way.length - 1) return corner;
    let outX = 0;
    let outZ = 0;
    for (const { x, z } of [way[i - 1], way[i + 1]]) {
      const metres = Math.hypot(corner.x - x, corner.z - z) + 1e-9;
      outX += (corner.x - x) / metres;
      outZ += (corner.z - z) / metres;
    }
    const out = (metres: number): Point => {
      const scale = metres / (Math.hypot(outX, outZ) + 1e-9);
      return { x: corner.x + outX * scale, y: corner.y, z: corner.z + outZ * scale };
    };
    return isClear(navigator, out(0.02), out(CORNER_METRES)) ? out(CORNER_METRES) : corner;
  });
}

/** Lays a stretch of a path along a way between the same ends, each point at the same share of the length. */
function layAlong(stretch: readonly Point[], way: readonly Point[]): Point[] | undefined {
  const gone = lengthsAlong(stretch);
  const lengths = lengthsAlong(way);
  const haste = lengths[way.length - 1] / gone[stretch.length - 1];
  if (haste > MOST_HASTE) return undefined;
  let leg = 0;
  return gone.map((metres, i) => {
    while (leg < way.length - 2 && lengths[leg + 1] < metres * haste) leg++;
    const share = (metres * haste - lengths[leg]) / (lengths[leg + 1] - lengths[leg] || 1);
    return { x: lerp(way[leg].x, way[leg + 1].x, share), y: stretch[i].y, z: lerp(way[leg].z, way[leg + 1].z, share) };
  });
}

/** Moves the points round what the path enters after the point `entry`. It returns the point at which the path is out. */
function goRound(
  points: Point[],
  entry: number,
  navigator: Navigator,
): { exit: number; outcome: "grazes" | "found" | "stuck" } {
  const wayTo = (from: number, to: number): Point[] | undefined => findWay(navigator, points[from], points[to]);
  const exit = upTo(LONGEST_INSIDE)
    .map((k) => entry + 1 + k)
    .find((point) => wayTo(entry, point));
  const inside = points.slice(entry, (exit ?? entry + LONGEST_INSIDE) + 1);
  if (exit === undefined) {
    const grazes = inside.every((point) => depthOf(navigator, point) <= GRAZE_METRES);
    return { exit: entry + LONGEST_INSIDE, outcome: grazes ? "grazes" : "stuck" };
  }
  const shortest = wayTo(entry, exit) as Point[];
  if (staysNear(shortest, inside) && staysNear(inside, shortest)) return { exit, outcome: "grazes" };
  const from = Math.max(FIRST_FREE - 1, entry - LEAD);
  for (let to = exit + LEAD; to >= exit && from <= entry; to--) {
    const way = wayTo(from, to);
    const laid = way && layAlong(points.slice(from, to + 1), widenCorners(navigator, way));
    if (!laid) continue;
    points.splice(from, laid.length, ...laid);
    return { exit: to, outcome: "found" };
  }
  return { exit, outcome: "stuck" };
}

/** The track at each of that many knots from the origin, in one direction. */
function knotsOf({ trajectory }: DirectedAgent, direction: number, count: number): Point[] {
  const reach = count * KNOT_SAMPLES;
  const { curves } = direction > 0 ? trajectory(0, reach) : trajectory(-reach, 0);
  return upTo(count + 1).map((knot) => {
    const at = direction > 0 ? knot * KNOT_SAMPLES : reach - knot * KNOT_SAMPLES;
    return { x: curves[CURVE.x][at], y: curves[CURVE.y][at], z: curves[CURVE.z][at] };
  });
}

/** `samples` begin and end on knots. Where the agent is just where it was `before` the edits, it is left alone. */
export function findDetours(
  agent: DirectedAgent,
  before: DirectedAgent | undefined,
  samples: SampleRange,
  navigator: Navigator,
): { mend?: Mend; crossings: Crossing[] } {
  const crossings: Crossing[] = [];
  const [past, future] = samples.map((sample, end) => {
    const direction = end === 0 ? -1 : 1;
    const count = Math.abs(sample) / KNOT_SAMPLES;
    const own = knotsOf(agent, direction, count + REACH);
    const unedited = before && knotsOf(before, direction, count + REACH);
    const points = [...own];
    for (let knot = 0; knot < count + LEAD; knot++) {
      const { x, z } = points[knot + 1];
      const seconds = (direction * (knot + 1) * KNOT_SAMPLES) / SAMPLES_A_SECOND;
      if (!enters(navigator, points[knot], points[knot + 1]) || !isPresent(agent.present, seconds)) continue;
      if (unedited && Math.hypot(unedited[knot + 1].x - x, unedited[knot + 1].z - z) < 1e-3) continue;
      const { exit, outcome } = goRound(points, knot, navigator);
      if (outcome !== "grazes") crossings.push({ seconds, x, z, found: outcome === "found" });
      knot = exit - 1;
    }
    return upTo(count + 1).map((knot) =>
      [points[knot].x - own[knot].x, points[knot].z - own[knot].z].map((metres) => Math.round(1000 * metres) + 0),
    );
  });
  const millimetres = [...past.slice(1).reverse(), ...future].flat();
  const moves = millimetres.some((value) => value !== 0);
  return { mend: moves ? { first: 1 - past.length, millimetres } : undefined, crossings };
}
