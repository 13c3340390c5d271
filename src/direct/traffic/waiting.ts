// Where people stand while they wait at a kerb.
import { lerp, unwrapAngle, upTo } from "../../core/math/scalar.ts";
import { randomAt } from "../../core/random.ts";
import type { GroundPoint } from "../../scene/places.ts";
import { AGENT_STATUS, type World } from "../simulation/world.ts";
import type { Crossing, Kerb } from "./crossing.ts";
import type { Roads } from "./roads.ts";

export const FRONT_ROW_METRES = 0.7;
const ROW_METRES = 0.8;
/** This leaves room between files for those who come the other way. */
const FILE_METRES = 0.95;
const JITTER_METRES = 0.17;
const MAX_ROWS = 16;
/** A crowd spreads along the pavement by up to this many files on each side. */
const SIDE_FILES = 6;

export interface Spot extends GroundPoint {
  readonly along: number;
  /** Metres back from the kerb. */
  readonly back: number;
  isTaken: boolean;
}

/** Lays out the spots of a kerb that are on open pavement. */
export function spotsAt(kerb: Kerb, crossing: Crossing, { lanes, crossings }: Roads, { scene }: World): Spot[] {
  const files = Math.max(1, Math.round(kerb.length / FILE_METRES));
  const side = crossing.spansRoad ? SIDE_FILES : 0;
  const y = crossing.floor;
  const isOnRoad = ({ x, z }: GroundPoint): boolean =>
    crossings.some(({ region, floor }) => Math.abs(floor - y) < 1 && region.isNear(x, z, 0.2)) ||
    [...lanes.values()].some((lane) => lane.locate(x, y, z).some(({ aside }) => aside < lane.largest.width / 2 + 0.6));
  return upTo(files + 2 * side).flatMap((file) => {
    const middle = kerb.length / 2 + (file - side - (files - 1) / 2) * FILE_METRES;
    const spots: Spot[] = [];
    let before = kerb.placeAt(Math.min(Math.max(middle, 0.3), kerb.length - 0.3), -FRONT_ROW_METRES);
    for (const row of upTo(MAX_ROWS)) {
      const jitter = (purpose: number): number => JITTER_METRES * (2 * randomAt(file * MAX_ROWS + row, purpose) - 1);
      const along = middle + jitter(0);
      const back = FRONT_ROW_METRES + row * ROW_METRES + jitter(1);
      const place = kerb.placeAt(along, -back);
      if (scene.navigator?.walls.isClearBetween(before.x, y, before.z, place.x, y, place.z) === false) break;
      if (!isOnRoad(place)) spots.push({ ...place, along, back, isTaken: false });
      before = place;
    }
    return spots;
  });
}

/** People like to wait near the kerb, near `aim` along it, and not beyond its ends. */
export function costOfWaiting({ along, back }: Pick<Spot, "along" | "back">, kerb: Kerb, aim: number): number {
  return back + 0.45 * Math.abs(along - aim) + 0.6 * Math.max(0, -along, along - kerb.length);
}

/** Takes the best free spot that costs less than `most`, and is not behind someone who is that far back. */
export function takeSpot(
  spots: readonly Spot[],
  kerb: Kerb,
  aim: number,
  back: number,
  most = Number.POSITIVE_INFINITY,
): Spot | undefined {
  let best: Spot | undefined;
  let least = most;
  for (const spot of spots) {
    if (spot.isTaken || spot.back > back + 0.2 || costOfWaiting(spot, kerb, aim) >= least) continue;
    best = spot;
    least = costOfWaiting(spot, kerb, aim);
  }
  if (best) best.isTaken = true;
  return best;
}

/** Someone who waits makes way for whoever comes off the crossing within this distance, and this far to either side. */
const MAKING_WAY = { metres: 1.5, across: 0.5, speed: 0.45 };

/** The way along the kerb, 1 or -1, in which someone must step to let another through. It is 0 if nobody is coming. */
function sideToMakeWay(world: World, agent: number, kerb: Kerb): number {
  const { grid, state, heading, x, z, direction } = world;
  let side = 0;
  let nearest = MAKING_WAY.metres;
  for (const other of grid.found.subarray(0, grid.gather(agent, MAKING_WAY.metres))) {
    const across = kerb.alongOf(x[agent], z[agent]) - kerb.alongOf(x[other], z[other]);
    const ahead = kerb.depthOf(x[other], z[other]) - kerb.depthOf(x[agent], z[agent]);
    const isComing = state[other] === AGENT_STATUS.walking && direction * kerb.inwardnessOf(heading[other]) < -0.3;
    if (!isComing || ahead < 0 || ahead > nearest || Math.abs(across) > MAKING_WAY.across) continue;
    nearest = ahead;
    side = across < 0 ? -1 : 1;
  }
  return side;
}

/** Has someone stand and face the road, a little towards the way that they want to go. */
export function standAtKerb(world: World, agent: number, kerb: Kerb, heading: number): void {
  const { inwardX, inwardZ } = kerb;
  const inwards = Math.atan2(inwardX, inwardZ);
  const stance = 0.5 * (randomAt(world.plans[agent].address, "stance") - 0.5);
  const facing = lerp(inwards, unwrapAngle(heading, inwards), 0.4) + stance + (world.direction > 0 ? 0 : Math.PI);
  const back = -kerb.depthOf(world.x[agent], world.z[agent]);
  const side = sideToMakeWay(world, agent, kerb);
  // Whoever has been jostled off the kerb steps back onto it, and those just behind them give ground.
  const isBacking = (other: number): boolean =>
    world.shuffling[other] === 1 &&
    world.preferredVx[other] * inwardX + world.preferredVz[other] * inwardZ < -0.1 &&
    kerb.depthOf(world.x[other], world.z[other]) > 0.25 - back;
  const retreat = Number(back < 0.25 || world.grid.some(agent, 0.6, isBacking));
  if (side || retreat) {
    const x = side * inwardZ - retreat * inwardX;
    world.shuffle(agent, x, -side * inwardX - retreat * inwardZ, MAKING_WAY.speed, facing);
    return;
  }
  world.rest(agent);
  world.face(agent, facing);
}
