// Finds the people and other vehicles that are in each driver's way.
import { distanceToBox, type UprightBox } from "../../scene/navigation/vehicles.ts";
import type { World } from "../simulation/world.ts";
import { gapBetween, pointOn } from "./boxes.ts";
import { type Driver, FIRM_BRAKING, type Obstacle } from "./driver.ts";
import type { Lane } from "./lane.ts";

/** A driver passes nobody's middle closer than this. */
const PASSING_METRES = 0.45;
/** Someone who walks towards the lane is seen where they will be after each of these times. */
const FORESEEN_SECONDS = [0.6, 1.2, 1.8, 2.4];
const STRIDE_METRES = 0.5;

/** Something on or beside a lane. */
interface Sighting {
  readonly along: number;
  /** How far it reaches along the lane from there. */
  readonly reach: number;
  readonly speed: number;
  /** Whether it is not there yet. A driver brakes for it only if that can be done calmly. */
  readonly foreseen?: boolean;
  touches(box: UprightBox): boolean;
}

export class Sightings {
  private readonly byLane: Map<Lane, Sighting[]>;

  constructor(
    private readonly world: World,
    lanes: Iterable<Lane>,
  ) {
    this.byLane = new Map([...lanes].map((lane) => [lane, []]));
  }

  /** `isHeld` is for someone who will stop at a kerb. */
  addPerson(agent: number, isHeld: boolean): void {
    const { x, y, z, vx, vz } = this.world;
    for (const [lane, sightings] of this.byLane) {
      const passes = lane.locate(x[agent], y[agent], z[agent]);
      for (const { along, aside } of passes) {
        const heading = lane.headingAt(along);
        const onwards = vx[agent] * Math.sin(heading) + vz[agent] * Math.cos(heading);
        const inwards = Math.abs(vx[agent] * Math.cos(heading) - vz[agent] * Math.sin(heading));
        const swept = lane.largest.width / 2 + PASSING_METRES + lane.swingAt(along);
        for (const seconds of isHeld ? [0] : [0, ...FORESEEN_SECONDS]) {
          if (aside - inwards * seconds > swept) continue;
          const atX = x[agent] + seconds * vx[agent];
          const atZ = z[agent] + seconds * vz[agent];
          sightings.push({
            along: along + seconds * onwards,
            reach: 1,
            speed: onwards > inwards ? onwards : 0,
            foreseen: seconds > 0,
            touches: (box) => distanceToBox(box, atX, atZ) < PASSING_METRES,
          });
        }
      }
    }
  }

  /** Adds a vehicle to every lane but its own. */
  addBox(box: UprightBox, vx: number, vz: number, own?: Lane): void {
    for (const [lane, sightings] of this.byLane) {
      if (lane === own) continue;
      const passes = [0, -1, 1].flatMap((end) => {
        const { x, z } = pointOn(box, end);
        return lane.locate(x, box.low, z);
      });
      const pass = passes.at(0);
      if (!pass) continue;
      const heading = lane.headingAt(pass.along);
      sightings.push({
        along: pass.along,
        reach: 2 * box.halfLength + box.halfWidth,
        speed: Math.max(0, vx * Math.sin(heading) + vz * Math.cos(heading)),
        // Two that touch already are left to the one behind.
        touches: (other) =>
          gapBetween(box, other) < 0 &&
          lane.direction * ((box.x - other.x) * other.alongX + (box.z - other.z) * other.alongZ) > 0,
      });
    }
  }

  /** The first thing that the driver's box would touch, if it drove on for that far. */
  firstAhead(driver: Driver, withinMetres: number): Obstacle | undefined {
    const { lane, size, along } = driver;
    let first: Obstacle | undefined;
    for (const { along: there, reach, speed, foreseen, touches } of this.byLane.get(lane) ?? []) {
      const metres = lane.metresBetween(along, there, size.length);
      if (metres - size.length / 2 - reach > (first?.gap ?? withinMetres)) continue;
      const last = Math.min(first?.gap ?? withinMetres, metres + reach);
      // Whoever is beside the back half is behind it already.
      if (metres < 0 && reach <= 1) continue;
      for (let gap = Math.max(0, metres - size.length / 2 - reach); gap < last; gap += STRIDE_METRES) {
        if (!touches(driver.boxAfter(gap + STRIDE_METRES))) continue;
        if (!foreseen || driver.canStopIn(gap - 0.5, FIRM_BRAKING + 1)) first = { gap, speed };
        break;
      }
    }
    return first;
  }
}
