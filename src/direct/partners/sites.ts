// Where those who meet will stand: in a ring, or as a paired clip begins.
import type { Placing } from "../../animate/travel.ts";
import { mean, upTo } from "../../core/math/scalar.ts";
import type { Point } from "../../scene/navigation/navigator.ts";
import { type GroundPoint, headingTo, stepFrom } from "../../scene/places.ts";
import { placeOf } from "../simulation/nearest-agents.ts";
import { placingFrom } from "../simulation/scripts.ts";
import { AGENT_STATUS, type World } from "../simulation/world.ts";

export interface Slot extends Point {
  readonly heading: number;
}

/** Two stand this far apart, and neighbours in a larger ring nearly so. */
const PAIR_METRES = 1;
const BESIDE_METRES = 0.85;
/** The room between people of different meetings, which lets others through, and the least that will do. */
const ROOM_METRES = [1.5, 1.1, 0.7];
const SURVEY_METRES = 9;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const TRIES = upTo(100);

export const ringRadius = (count: number): number =>
  count === 2 ? PAIR_METRES / 2 : Math.max(0.58, BESIDE_METRES / 2 / Math.sin(Math.PI / count));

export function middleOf(world: World, members: readonly number[]): Point {
  const meanOf = (values: Float64Array): number => mean(members.map((agent) => values[agent]));
  return { x: meanOf(world.x), y: meanOf(world.y), z: meanOf(world.z) };
}

/** Each one's placing round [0, 0]. They keep their order, and the ring is turned so that they have least far to go. */
export function layOutRing(world: World, members: readonly number[]): Placing[] {
  const middle = middleOf(world, members);
  const bearings = members.map((agent) => headingTo(middle, placeOf(world, agent)));
  const order = upTo(members.length).sort((a, b) => bearings[a] - bearings[b]);
  const angles = members.map((_, index) => (2 * Math.PI * order.indexOf(index)) / members.length);
  const turns = bearings.map((bearing, index) => bearing - angles[index]);
  const turn = Math.atan2(mean(turns.map(Math.sin)), mean(turns.map(Math.cos)));
  return angles.map((angle) => {
    const bearing = angle + turn;
    const { x, z } = stepFrom({ x: 0, z: 0 }, bearing, ringRadius(members.length));
    return [x, z, bearing + Math.PI];
  });
}

/** The same for two, of whom the first sees the second at `placing`, in legs of that length. */
export function layOutPair(
  world: World,
  [first, second]: readonly number[],
  placing: Placing,
  legMetres: number,
): Placing[] {
  const heading = headingTo(placeOf(world, first), placeOf(world, second)) - Math.atan2(placing[0], placing[1]);
  const [x, z, turned] = placingFrom([0, 0, heading], placing, legMetres);
  return [
    [-x / 2, -z / 2, heading],
    [x / 2, z / 2, turned],
  ];
}

/**
 * Moves a layout to the nearest place round `middle` that is clear of walls, of other meetings and of those who stand.
 * After `setbacks` in reaching such a place, people make do with less room.
 */
export function findSite(
  world: World,
  members: readonly number[],
  layout: readonly Placing[],
  middle: Point,
  slotsOf: (agent: number) => readonly GroundPoint[] | undefined,
  setbacks: number,
): Slot[] {
  const { grid, scene, state } = world;
  const walls = scene.navigator?.walls;
  const others = [...grid.found.subarray(0, grid.gather(members[0], SURVEY_METRES))].filter(
    (each) => !members.includes(each),
  );
  const taken = others.flatMap(
    (other) =>
      slotsOf(other) ??
      (state[other] !== AGENT_STATUS.walking && world.speed(other) === 0 ? [placeOf(world, other)] : []),
  );
  const from = placeOf(world, members[0]);
  const slotsAt = (centre: GroundPoint): Slot[] =>
    layout.map(([x, z, heading]) => ({ x: centre.x + x, y: middle.y, z: centre.z + z, heading }));
  for (const room of ROOM_METRES.slice(Math.min(setbacks, ROOM_METRES.length - 1)))
    for (const attempt of TRIES) {
      const centre = { ...stepFrom(middle, attempt * GOLDEN_ANGLE, 0.5 * Math.sqrt(attempt)), y: middle.y };
      const slots = slotsAt(centre);
      const isFree = ({ x, z }: GroundPoint): boolean =>
        taken.every((each) => Math.hypot(each.x - x, each.z - z) >= room);
      const isOpen = ({ x, y, z }: Point): boolean =>
        !walls || (walls.isClearBetween(from.x, from.y, from.z, x, y, z) && walls.nearest(x, y, z, 0.2) >= 0.1);
      if ([centre, ...slots].every((each) => isFree(each) && isOpen(each))) return slots;
    }
  return slotsAt(middle);
}
