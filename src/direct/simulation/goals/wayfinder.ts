// Leads one agent round walls. It takes a route from the navmesh, follows it corner by corner, and plans again when the
// agent strays from it.
import { clamp, lerp } from "../../../core/math/scalar.ts";
import { randomAt } from "../../../core/random.ts";
import { floorUnder, STOREY_METRES } from "../../../scene/ground.ts";
import type { Point } from "../../../scene/navigation/navigator.ts";
import type { GroundPoint } from "../../../scene/places.ts";
import type { World } from "../world.ts";

const LOOK_METRES = 3;
const LOOK_SECONDS = 3;
const REPLAN_STEPS = 24;
const LEVEL_METRES = 0.5;
/** The ground is sampled at this spacing along a straight walk, or more widely along a long one. */
const STRIDE_METRES = 0.8;
const AT_CORNER_METRES = 0.3;
const BESIDE_METRES = 0.5;
const MAX_STRIDES = 64;
const DETOURS_METRES = [5, 10, 20, 40];

export const lengthOf = (from: GroundPoint, corners: readonly GroundPoint[]): number =>
  corners.reduce(
    (sum, { x, z }, i) => sum + Math.hypot(x - (corners[i - 1] ?? from).x, z - (corners[i - 1] ?? from).z),
    0,
  );

export class Wayfinder {
  private corners: Point[] = [];
  private plannedAt = Number.NEGATIVE_INFINITY;
  /** The corner that was last passed, and the step at which the agent came near the next one. */
  private from: Point = { x: 0, y: 0, z: 0 };
  private atCornerSince: number | undefined = undefined;
  private detouring = false;
  /** Where a moving goal was when the route to it was last planned. */
  private pursued: Point | undefined = undefined;
  /** The direction to walk in, which need not be of unit length. */
  x = 0;
  z = 0;

  constructor(
    private readonly world: World,
    private readonly agent: number,
  ) {}

  get here(): Point {
    const { world, agent } = this;
    return { x: world.x[agent], y: world.y[agent], z: world.z[agent] };
  }

  /** The metres to the goal. It is infinite until the last corner has been passed. */
  get metresLeft(): number {
    return this.corners.length > 1 ? Number.POSITIVE_INFINITY : Math.sqrt(this.x * this.x + this.z * this.z);
  }

  private hasLineOfSight(from: Point, to: Point): boolean {
    return this.world.scene.navigator?.walls.isClearBetween(from.x, from.y, from.z, to.x, to.y, to.z) ?? true;
  }

  /** Whether no wall is in that direction, for the next few seconds or that many metres. */
  isOpen(x: number, z: number, metres: number = Number.POSITIVE_INFINITY): boolean {
    const from = this.here;
    const scale =
      Math.min(metres, Math.max(LOOK_METRES, LOOK_SECONDS * this.world.speed(this.agent))) /
      (Math.sqrt(x * x + z * z) + 1e-9);
    return this.hasLineOfSight(from, { x: from.x + x * scale, y: from.y, z: from.z + z * scale });
  }

  /**
   * Takes up a route. Where there is room, each agent passes corners at a distance of its own, so that a crowd does not
   * round them in single file.
   */
  private adopt(corners: readonly Point[]): void {
    const wide = 0.3 + 2.2 * randomAt(this.world.plans[this.agent].address, "corner") ** 2;
    let before = this.here;
    this.corners = [];
    this.from = before;
    this.atCornerSince = undefined;
    for (const [i, corner] of corners.entries()) {
      const after = corners[i + 1];
      if (after && Math.abs(after.y - before.y) < LEVEL_METRES && this.leadsStraightTo(after, before)) continue;
      let chosen = corner;
      if (after) {
        const back = lengthOf(before, [corner]) + 1e-9;
        const on = lengthOf(after, [corner]) + 1e-9;
        const outX = (corner.x - before.x) / back + (corner.x - after.x) / on;
        const outZ = (corner.z - before.z) / back + (corner.z - after.z) / on;
        const out = (metres: number): Point => {
          const scale = metres / (Math.hypot(outX, outZ) + 1e-9);
          return { x: corner.x + outX * scale, y: corner.y, z: corner.z + outZ * scale };
        };
        // Going wide at the foot of the stairs must not end beside them.
        const climbs = Math.abs(after.y - corner.y) >= LEVEL_METRES;
        const fits = [wide, wide / 2, wide / 4, 0.15].find(
          (metres) =>
            this.hasLineOfSight(out(0.02), out(metres + 0.2)) &&
            this.hasLineOfSight(before, out(metres)) &&
            (!climbs || metres === 0.15 || this.leadsStraightTo(after, out(metres))),
        );
        chosen = out(fits ?? 0);
      }
      this.corners.push(chosen);
      before = chosen;
    }
  }

  /** Whether the way doubles back at the next corner, as it does round the end of a wall or the foot of the stairs. */
  private isHairpin(): boolean {
    const [corner, next] = this.corners;
    const { from } = this;
    return (corner.x - from.x) * (next.x - corner.x) + (corner.z - from.z) * (next.z - corner.z) < 0;
  }

  /** Whether it is time to make for the corner after the next. */
  private hasRounded(): boolean {
    const { corners, here, world } = this;
    const metres = lengthOf(here, [corners[0]]);
    if (metres <= AT_CORNER_METRES) {
      this.atCornerSince ??= world.step;
      // Someone who cuts a hairpin short runs into the wall that it goes round.
      return !this.isHairpin() || world.step - this.atCornerSince > REPLAN_STEPS || this.leadsStraightTo(corners[1]);
    }
    if (metres >= LOOK_METRES && world.step % 12 !== 0) return false;
    const level = Math.abs(corners[1].y - here.y) < LEVEL_METRES || metres < 1;
    return level && this.leadsStraightTo(corners[1]);
  }

  private aim(): void {
    const { corners, here } = this;
    while (corners.length > 1 && this.hasRounded()) {
      this.from = corners.shift() as Point;
      this.atCornerSince = undefined;
    }
    this.x = corners[0].x - here.x;
    this.z = corners[0].z - here.z;
  }

  private isLost(): boolean {
    const { step, y } = this.world;
    if (step - this.plannedAt < REPLAN_STEPS || step % 12 !== 0) return false;
    if (!this.isOpen(this.x, this.z, Math.hypot(this.x, this.z) - 0.05)) return true;
    // Someone who has missed the stairs would otherwise end up right under the place that they make for.
    const [corner] = this.corners;
    return Math.abs(corner.y - y[this.agent]) > STOREY_METRES && !this.isOnFloorOf(corner);
  }

  /** Sets the direction towards a goal that stays where it is. */
  toward(goal: Point): void {
    this.world.destinations[this.agent] = goal;
    const { navigator } = this.world.scene;
    if (this.corners.length > 0) this.aim();
    if (this.corners.length > 0 && !(navigator && this.isLost())) return;
    const { here } = this;
    this.plan(
      goal,
      this.corners.length === 0 && Math.abs(goal.y - here.y) < LEVEL_METRES && this.leadsStraightTo(goal),
    );
  }

  private plan(goal: Point, straight = false): void {
    const { navigator } = this.world.scene;
    this.adopt(straight || !navigator ? [goal] : navigator.findRoute(this.here, goal).corners);
    this.plannedAt = this.world.step;
    this.aim();
  }

  /** Samples the ground along a straight walk to that place. */
  private sampleStraightWalk(place: Point, here: Point = this.here): Point[] {
    const count = clamp(Math.ceil(lengthOf(here, [place]) / STRIDE_METRES), 1, MAX_STRIDES);
    const strides = [here];
    for (let stride = 1; stride <= count; stride++) {
      const x = lerp(here.x, place.x, stride / count);
      const z = lerp(here.z, place.z, stride / count);
      strides.push({ x, y: this.world.scene.ground.heightAt(x, z, strides[stride - 1].y), z });
    }
    return strides;
  }

  private isOnFloorOf(place: Point, strides: readonly Point[] = this.sampleStraightWalk(place)): boolean {
    return Math.abs(strides[strides.length - 1].y - place.y) < LEVEL_METRES;
  }

  /** Whether a straight walk leads to that place, and not into a wall, or to the floor above or below it. */
  private leadsStraightTo(place: Point, from: Point = this.here): boolean {
    if (!this.hasLineOfSight(from, place)) return false;
    if (this.world.scene.ground.level) return true;
    const strides = this.sampleStraightWalk(place, from);
    return (
      this.isOnFloorOf(place, strides) && strides.every((to, i) => i === 0 || this.hasLineOfSight(strides[i - 1], to))
    );
  }

  /**
   * Chases a goal that may move. It returns true if a straight walk leads there, and otherwise sets the direction along
   * a route to it.
   */
  pursue(goal: Point): boolean {
    this.world.destinations[this.agent] = goal;
    const { scene, step } = this.world;
    if (!scene.navigator) return true;
    if (!this.pursued || step % 12 === 0) {
      const straight = this.leadsStraightTo(goal);
      const planned = this.corners.length > 0 ? this.pursued : undefined;
      const moved = planned && Math.hypot(goal.x - planned.x, goal.y - planned.y, goal.z - planned.z) > STRIDE_METRES;
      if (straight || (moved && step - this.plannedAt >= REPLAN_STEPS)) this.corners = [];
      if (this.corners.length === 0) this.pursued = goal;
      if (!straight && this.corners.length === 0) this.plan(goal);
      // A goal may stand closer to a wall than a way can lead.
      const [end] = this.corners;
      const beside = this.corners.length === 1 && lengthOf(end, [goal]) < BESIDE_METRES;
      if (beside && Math.abs(end.y - goal.y) < LEVEL_METRES && this.hasLineOfSight(this.here, end)) this.corners = [];
    }
    if (this.corners.length === 0) return true;
    this.toward(goal);
    return false;
  }

  /**
   * Keeps to that direction while no wall is in the way, and otherwise detours to a place `ahead` that can be reached.
   */
  along(x: number, z: number, ahead?: (metres: number) => GroundPoint): void {
    const { scene, step } = this.world;
    if (this.detouring) {
      this.aim();
      this.detouring = !(this.corners.length === 1 && (this.metresLeft < 1 || this.isOpen(x, z))) && !this.isLost();
      if (this.detouring) return;
    }
    this.x = x;
    this.z = z;
    if (!scene.navigator || step - this.plannedAt < REPLAN_STEPS || step % 12 !== 0 || this.isOpen(x, z)) return;
    const { here } = this;
    const length = Math.hypot(x, z);
    this.plannedAt = step;
    for (const metres of DETOURS_METRES) {
      const spot = ahead?.(metres) ?? { x: here.x + (x * metres) / length, z: here.z + (z * metres) / length };
      const { corners, reaches } = scene.navigator.findRoute(here, {
        ...spot,
        y: floorUnder(scene.ground, { ...spot, y: spot.y ?? here.y }),
      });
      if (!reaches || lengthOf(here, corners) > 3 * metres + 20) continue;
      this.adopt(corners);
      this.detouring = true;
      this.aim();
      return;
    }
  }
}
