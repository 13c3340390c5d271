// A path as vehicles drive it. Distances along a lane grow the way that they go, also when time runs backwards.
import type { VehicleSize } from "../../character/casting/physique.ts";
import { clamp, lerp, upTo, wrap } from "../../core/math/scalar.ts";
import { floorUnder, type Ground, STOREY_METRES } from "../../scene/ground.ts";
import { type Path, placeOnPath, valueAlong } from "../../scene/paths/path.ts";
import { type GroundPoint, headingTo } from "../../scene/places.ts";
import type { Pose } from "./boxes.ts";

/** A stretch of a lane, in metres along it. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
}

/** Metres a second squared: sideways in a bend, and in braking for what was seen in good time. */
const CORNERING = 2;
export const EASY_BRAKING = 1.8;
const SLOWEST_CORNERING = 1.5;
const FASTEST = 100;
/** The axles are this share of a vehicle's length from its middle. */
const AXLE = 0.3;
const CELL_METRES = 4;
/** Before the origin, vehicles come along this much of the straight line that leads to an open lane. */
const APPROACH_METRES = 500;

const cellOf = (x: number, z: number): number => Math.floor(x / CELL_METRES) * 2 ** 20 + Math.floor(z / CELL_METRES);

const NOWHERE: readonly number[] = [];

export class Lane {
  /** The part that is watched. */
  readonly extent: Stretch;
  /** The middle of the lane at about every metre of its extent, with the height of the road. */
  readonly marks: readonly (Required<GroundPoint> & { readonly along: number })[];
  /** For each cell near the lane, where the lane passes it. It may do so more than once. */
  private readonly passes = new Map<number, number[]>();
  /** At each mark, the fastest that bends allow, and the fastest that the path's own speeds allow too. */
  private readonly limits: readonly Float64Array[];

  /** `largest` holds any vehicle of the lane. */
  constructor(
    readonly path: Path,
    readonly direction: 1 | -1,
    readonly largest: VehicleSize,
    ground: Ground,
  ) {
    const beyond = direction < 0 && !path.closed ? APPROACH_METRES : 0;
    const start = direction > 0 ? 0 : -path.length;
    const count = Math.ceil(path.length + beyond);
    this.extent = { start, end: start + path.length + beyond };
    this.marks = upTo(count + 1).map((mark) => {
      const along = lerp(start, this.extent.end, mark / count);
      const share = clamp((direction * along) / path.length, 0, 1);
      const place = { ...this.placeAt(along), y: path.points[Math.round(share * (path.points.length - 1))].y };
      return { ...place, y: floorUnder(ground, place), along };
    });
    for (const mark of this.marks) this.notePass(mark);
    this.limits = [false, true].map((paced) => this.findLimits(paced));
  }

  private notePass({ x, z, along }: Lane["marks"][number]): void {
    const reach = this.largest.width / 2 + this.largest.length / 4 + 2;
    for (let atX = x - reach; atX < x + reach + CELL_METRES; atX += CELL_METRES)
      for (let atZ = z - reach; atZ < z + reach + CELL_METRES; atZ += CELL_METRES) {
        const known = this.passes.get(cellOf(atX, atZ)) ?? [];
        if (known.every((other) => Math.abs(other - along) > 2 * (reach + CELL_METRES))) known.push(along);
        this.passes.set(cellOf(atX, atZ), known);
      }
  }

  private findLimits(paced: boolean): Float64Array {
    const { path, direction, marks } = this;
    const limits = Float64Array.from(marks, ({ along }) => {
      const turn = this.headingAt(along + 1.5) - this.headingAt(along - 1.5);
      const curvature = Math.abs(Math.atan2(Math.sin(turn), Math.cos(turn))) / 3;
      const stated = paced && path.speeds ? valueAlong(path, path.speeds, direction * along) : FASTEST;
      return Math.min(stated, Math.max(SLOWEST_CORNERING, Math.sqrt(CORNERING / curvature)));
    });
    const last = marks.length - 1;
    for (let lap = 0; lap < (path.closed ? 2 : 1); lap++) {
      if (lap > 0) limits[last] = limits[0];
      for (let mark = last - 1; mark >= 0; mark--)
        limits[mark] = Math.min(limits[mark], Math.sqrt(limits[mark + 1] ** 2 + 2 * EASY_BRAKING));
    }
    return limits;
  }

  private markAt(along: number): number {
    const { start, end } = this.extent;
    const share = this.path.closed
      ? wrap((along - start) / (end - start), 1)
      : clamp((along - start) / (end - start), 0, 1);
    return Math.round(share * (this.marks.length - 1));
  }

  placeAt(along: number): GroundPoint {
    return placeOnPath(this.path, this.direction * along, 0);
  }

  heightAt(along: number): number {
    return this.marks[this.markAt(along)].y;
  }

  /** The way that distances grow. */
  headingAt(along: number): number {
    return headingTo(this.placeAt(along - 0.25), this.placeAt(along + 0.25));
  }

  /** A vehicle of that length has both of its axles on the lane. */
  poseAt(along: number, length: number): Pose {
    const front = this.placeAt(along + this.direction * AXLE * length);
    const back = this.placeAt(along - this.direction * AXLE * length);
    return { x: (front.x + back.x) / 2, z: (front.z + back.z) / 2, heading: headingTo(back, front) };
  }

  /** The most by which a bend there swings any part of a vehicle further from the lane than it is on a straight. */
  swingAt(along: number): number {
    const { length } = this.largest;
    const turn = this.headingAt(along + length / 2) - this.headingAt(along - length / 2);
    return (Math.abs(Math.sin(turn / 2)) * length) / 2;
  }

  /** The most metres a second there that leave time to slow for what follows. */
  limitAt(along: number, paced: boolean): number {
    return this.limits[Number(paced)][this.markAt(along)];
  }

  /** The metres from one distance to the next time that the lane reaches another. They may be as few as `-behind`. */
  metresBetween(from: number, to: number, behind = 0): number {
    return this.path.closed ? wrap(to - from + behind, this.path.length) - behind : to - from;
  }

  /** Where the lane passes near a place on its own floor, and how far to the side that place is. */
  locate(x: number, y: number, z: number): { along: number; aside: number }[] {
    const found = [];
    for (let along of this.passes.get(cellOf(x, z)) ?? NOWHERE) {
      let aside = 0;
      for (let round = 0; round < 4; round++) {
        const here = this.placeAt(along);
        const next = this.placeAt(along + 0.5);
        aside = Math.hypot(x - here.x, z - here.z);
        const past = 2 * ((x - here.x) * (next.x - here.x) + (z - here.z) * (next.z - here.z));
        along += past;
        if (Math.abs(past) < 0.1) break;
      }
      if (Math.abs(this.heightAt(along) - y) < STOREY_METRES) found.push({ along, aside });
    }
    return found;
  }
}
