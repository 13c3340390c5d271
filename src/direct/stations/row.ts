// The narrow way in front of a row of seats, which people take in single file.
import { clamp, lerp } from "../../core/math/scalar.ts";
import { type GroundPoint, headingTo, lengthsAlong, stepFrom } from "../../scene/places.ts";
import type { Doing } from "../simulation/goals/lining-up.ts";
import type { World } from "../simulation/world.ts";

/** Someone in the row: the metres along it at which they are, and to which they are going. */
export interface Filer {
  along: number;
  readonly to: number;
}

/** Metres between people in the file. */
const GAP_METRES = 0.5;
/** Metres a second: walking, edging past those who sit, and pressing into a busy aisle. */
const SPEED = { walking: 0.8, edging: 0.5, pressing: 0.15 };
const LOOK_METRES = 0.45;
/** Someone who passes a sitter keeps this much further from the seats. */
const KNEE_ROOM_METRES = 0.09;

export class Row {
  readonly lengths: readonly number[];
  readonly filers = new Set<Filer>();

  /** `points` lie in front of each seat, with one more at each end that opens onto the floor. */
  constructor(readonly points: readonly GroundPoint[]) {
    this.lengths = lengthsAlong(points);
  }

  private placeAt(along: number): GroundPoint {
    const { points, lengths } = this;
    const next = clamp(lengths.findLastIndex((metres) => metres <= along) + 1, 1, points.length - 1);
    const share = (along - lengths[next - 1]) / (lengths[next] - lengths[next - 1]);
    return { x: lerp(points[next - 1].x, points[next].x, share), z: lerp(points[next - 1].z, points[next].z, share) };
  }

  /** Whether there is room to step in, with nobody coming the other way. */
  admits({ along, to }: Filer): boolean {
    for (const other of this.filers) {
      const overlap =
        Math.min(Math.max(along, to), Math.max(other.along, other.to)) -
        Math.max(Math.min(along, to), Math.min(other.along, other.to));
      const isOpposed = (to - along) * (other.to - other.along) < 0 && overlap > -GAP_METRES;
      const comingUp =
        (along - other.along) * (other.to - other.along) > 0 && Math.abs(other.to - other.along) > GAP_METRES;
      if (isOpposed || Math.abs(other.along - along) < GAP_METRES - 0.04 + (comingUp ? 0.04 : 0)) return false;
    }
    return true;
  }

  private roomAhead(filer: Filer, direction: number): number {
    let room = Number.POSITIVE_INFINITY;
    for (const other of this.filers) {
      const ahead = direction * (other.along - filer.along);
      if (other !== filer && ahead > 0) room = Math.min(room, ahead - GAP_METRES);
    }
    return room;
  }

  /**
   * Files along to within `metres` of the filer's end. Past those who sit, the agent goes sideways, and faces the way
   * that they do.
   */
  *file(world: World, agent: number, filer: Filer, metres: number): Doing<void> {
    const direction = Math.sign(filer.to - filer.along);
    for (;;) {
      const here = this.placeAt(filer.along);
      const way = headingTo(here, this.placeAt(filer.along + 0.05 * direction));
      const onwards = (other: number): number =>
        (world.x[other] - here.x) * Math.sin(way) + (world.z[other] - here.z) * Math.cos(way);
      filer.along += direction * onwards(agent);
      const left = direction * (filer.to - filer.along);
      if (left < metres) return;
      let facing: number | undefined;
      let speed = SPEED.walking;
      for (const other of world.grid.found.subarray(0, world.grid.gather(agent, 1.3))) {
        const ahead = onwards(other) - onwards(agent);
        const isBeside = Math.abs(world.y[other] - world.y[agent]) < 0.1;
        if (world.pinned[other] && isBeside && ahead > -0.3 && ahead < left) facing = world.heading[other];
        const isInAisle = !world.offMesh[other] && !world.pinned[other];
        if (isInAisle && ahead > 0 && world.distance(agent, world.x[other], world.z[other]) < GAP_METRES + 0.1)
          speed = SPEED.pressing;
      }
      if (facing !== undefined) speed = Math.min(speed, SPEED.edging);
      const room = this.roomAhead(filer, direction);
      const lane = this.placeAt(filer.along + direction * Math.min(LOOK_METRES, left));
      const aim = facing === undefined ? lane : stepFrom(lane, facing, KNEE_ROOM_METRES);
      // Someone who waits sets off only when there is a step's room.
      if (room < (world.speed(agent) > 0 ? 0.08 : 0.25) && room < left) world.rest(agent);
      else
        world.shuffle(agent, aim.x - world.x[agent], aim.z - world.z[agent], Math.min(speed, 0.1 + 1.4 * room), facing);
      yield;
    }
  }
}
