// Finds the way onto each seat and station from the open floor. The navmesh ends short of them.
import { DEGREE } from "../../core/math/scalar.ts";
import { SpotGrid } from "../../populate/claims.ts";
import type { Mark } from "../../populate/placed.ts";
import type { Point } from "../../scene/navigation/navigator.ts";
import { type GroundPoint, headingTo, type Seat, stepFrom } from "../../scene/places.ts";
import { isClearAbove } from "../../scene/sight.ts";
import type { SteeringScene } from "../simulation/world.ts";
import { Row } from "./row.ts";

export interface Access {
  /** Where the open floor is left. */
  readonly mouth: Point;
  readonly island: number;
  /** For a seat that is reached along its row: the metres along that row to the mouth, and to the seat. */
  readonly lane?: { readonly row: Row; readonly mouth: number; readonly seat: number };
}

/** One body's place. Stations of different names may lie on the same one. */
export interface Berth extends Point {
  readonly heading?: number;
  readonly seat?: Seat;
  access?: Access;
}

type SeatBerth = Berth & Required<Pick<Berth, "heading" | "seat">>;
type Spot = Omit<Mark, "token">;

/** With less floor than this before it, a seat is reached from the side. */
const NARROW_METRES = 0.6;
const HALF_WIDTH_METRES = 0.28;
const SAME_PLACE_METRES = 0.25;
const NEXT_SEAT_METRES = 0.95;
/** The height at which furniture is looked for on the way to a seat. */
const SHIN_METRES = 0.3;

/** Metres from the middle of a seat to where someone stands who is about to sit on it. */
export const metresAhead = ({ depth, room }: Seat): number => depth / 2 + Math.min(0.19, room / 2);

export const frontOf = (berth: SeatBerth): Point => stepFrom(berth, berth.heading, metresAhead(berth.seat)) as Point;

export const isSeat = (berth: Berth): berth is SeatBerth => berth.seat !== undefined;

/** The obstacle that keeps routes off a seat, and out of the way in front of it if that is narrow. */
export function blockOfSeat({ heading = 0, seat, ...spot }: Mark): number[][] {
  const { depth, room } = seat as Seat;
  const front = depth / 2 + (room < NARROW_METRES ? room : 0);
  return [
    [-depth / 2 - 0.05, 1],
    [-depth / 2 - 0.05, -1],
    [front, -1],
    [front, 1],
  ].map(([ahead, side]) => {
    const { x, y = 0, z } = stepFrom(spot, heading, ahead, side * HALF_WIDTH_METRES);
    return [x, y, z];
  });
}

export class Berths {
  private readonly grid = new SpotGrid<Berth>();

  constructor(private readonly scene: SteeringScene) {
    const seats = (scene.furniture?.seats ?? [])
      .flatMap((mark) => (this.find(mark) ? [] : this.add(mark)))
      .filter(isSeat);
    const chained = new Set<Berth>();
    for (const seat of seats) {
      if (seat.access || chained.has(seat)) continue;
      const chain = this.chainThrough(seat);
      for (const each of chain) chained.add(each);
      this.openRow(chain);
    }
  }

  /** The berth at a place, if there is one. */
  find(spot: GroundPoint): Berth | undefined {
    return this.grid.around(spot, SAME_PLACE_METRES, SAME_PLACE_METRES)[0];
  }

  /** The berth at a place, which is made if it is new. */
  at(spot: Spot): Berth {
    return this.find(spot) ?? this.add(spot);
  }

  private add({ x, y = 0, z, heading, seat }: Spot): Berth {
    const berth: Berth = { x, y, z, heading, seat };
    if (!isSeat(berth)) berth.access = this.accessAt(berth, berth, NARROW_METRES);
    else if (berth.seat.room >= NARROW_METRES)
      berth.access = this.accessFrom(frontOf(berth), berth.heading, [0.3, 0.6], [0, 50, -50, 90, -90]);
    this.grid.add(berth);
    return berth;
  }

  private accessAt(from: Point, near: Point, metres: number): Access | undefined {
    const { navigator, ground, set } = this.scene;
    const found = navigator ? navigator.nearestPlace(near, metres) : near;
    if (!found) return undefined;
    const mouth = { x: found.x, y: ground.heightAt(found.x, found.z, from.y - 0.5), z: found.z };
    const isOpen =
      Math.abs(mouth.y - from.y) < SHIN_METRES && isClearAbove(set, from, { ...mouth, y: from.y }, SHIN_METRES);
    return isOpen ? { mouth, island: navigator?.islandOf(mouth) ?? 0 } : undefined;
  }

  /** Tries each of those distances from a place, at each of those angles from a heading. */
  private accessFrom(from: Point, heading: number, distances: number[], degrees: number[]): Access | undefined {
    for (const turn of degrees)
      for (const metres of distances) {
        const access = this.accessAt(from, stepFrom(from, heading + turn * DEGREE, metres) as Point, 0.12);
        if (access) return access;
      }
    return undefined;
  }

  /** The next seat of a row, on its left or with -1 on its right. */
  private beside(seat: SeatBerth, side: number): SeatBerth | undefined {
    const isNext = (other: Berth): other is SeatBerth =>
      other !== seat &&
      isSeat(other) &&
      Math.cos(other.heading - seat.heading) > 0.8 &&
      side * Math.sin(headingTo(seat, other) - seat.heading) > 0.85;
    const metresTo = ({ x, z }: Berth): number => Math.hypot(x - seat.x, z - seat.z);
    return this.grid
      .around(seat, NEXT_SEAT_METRES, 0.1)
      .filter(isNext)
      .sort((a, b) => metresTo(a) - metresTo(b))[0];
  }

  /** A seat's row, from right to left. */
  private chainThrough(seat: SeatBerth): SeatBerth[] {
    const seen = new Set([seat]);
    const seatsTo = (side: number): SeatBerth[] => {
      const found: SeatBerth[] = [];
      for (let next = this.beside(seat, side); next && !seen.has(next); next = this.beside(next, side)) {
        seen.add(next);
        found.push(next);
      }
      return found;
    };
    return [...seatsTo(-1).reverse(), seat, ...seatsTo(1)];
  }

  /** Leads the seats that have no way of their own to the nearer end of their row that is open. */
  private openRow(chain: readonly SeatBerth[]): void {
    const accessBeyond = (end: SeatBerth, degrees: number): Access | undefined =>
      this.accessFrom(frontOf(end), end.heading + degrees * DEGREE, [0.75, 1, 1.3], [0, 25, -25]);
    const right = accessBeyond(chain[0], -90);
    const left = accessBeyond(chain[chain.length - 1], 90);
    if (!right && !left) return;
    const row = new Row([right?.mouth ?? [], ...chain.map(frontOf), left?.mouth ?? []].flat());
    const length = row.lengths[row.lengths.length - 1];
    for (const [index, berth] of chain.entries()) {
      const seat = row.lengths[index + Number(right !== undefined)];
      const end = right && (!left || seat < length / 2) ? right : (left as Access);
      berth.access ??= { ...end, lane: { row, seat, mouth: end === right ? 0 : length } };
    }
  }
}
