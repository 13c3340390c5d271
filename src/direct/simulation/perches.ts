// Someone whom a clip carries backwards onto a ledge, with no station, sits on it. They do not step up onto it.
import { seenFrom } from "../../animate/travel.ts";
import { SEAT_DEPTH_METRES } from "../../populate/seats/tiers.ts";
import { SEAT_HEIGHTS } from "../../shot/schema/placing.ts";
import type { Deed } from "../behaviour/deeds.ts";
import { secondsOf, type Travel } from "../carrying.ts";
import { placingFrom } from "./scripts.ts";
import type { World } from "./world.ts";

/** For someone who walks off with no clip to get up by. */
const RISING_SECONDS = 1;
/** Leg lengths. A clip that goes further back than this is a fall. */
const FURTHEST_BACK = 0.75;

export class Perches {
  private readonly seats = new Map<number, Deed & { kind: "seat" }>();

  constructor(private readonly world: World) {}

  /** Whether the agent keeps the height of the floor in front of a ledge. */
  has(agent: number): boolean {
    const seat = this.seats.get(agent);
    return seat !== undefined && this.world.seconds < (seat.end ?? Number.POSITIVE_INFINITY) + seat.leaving;
  }

  /** Notes that a clip begins to carry the agent. */
  noteRide(agent: number, travel: Travel, legMetres: number): void {
    const { world } = this;
    const { placings, endsUpright } = travel;
    this.leave(agent, secondsOf(travel));
    const total = seenFrom(placings[0], placings[placings.length - 1]);
    if (endsUpright || total[1] >= 0 || total[1] < -FURTHEST_BACK) return;
    const [x, z] = placingFrom([world.x[agent], world.z[agent], world.heading[agent]], total, legMetres);
    const height = Math.round(100 * (world.scene.ground.heightAt(x, z, world.y[agent]) - world.y[agent])) / 100;
    if (height < SEAT_HEIGHTS[0] || height > SEAT_HEIGHTS[1]) return;
    const seat = { height, depth: SEAT_DEPTH_METRES, room: 0.7 };
    this.seats.set(
      agent,
      world.begin(agent, { kind: "seat", seat, entering: secondsOf(travel), leaving: 0, ahead: 0 }),
    );
  }

  leave(agent: number, seconds: number = RISING_SECONDS): void {
    const seat = this.seats.get(agent);
    if (!seat || seat.end !== undefined) return;
    seat.end = this.world.seconds;
    seat.leaving = seconds;
  }
}
