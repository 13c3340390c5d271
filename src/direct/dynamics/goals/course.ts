// Getting round walls: a way from the navmesh, followed corner by corner and found again when it is lost.
import { randomAt } from "../../../core/random.ts";
import { floorUnder } from "../../../scene/ground.ts";
import type { Point } from "../../../scene/navigation/navigator.ts";
import type { Spot } from "../../../scene/places.ts";
import type { World } from "../world.ts";

const LOOK_METRES = 3;
const LOOK_SECONDS = 3;
const REPLAN_STEPS = 24;
const LEVEL_METRES = 0.5;
const DETOURS_METRES = [5, 10, 20, 40];

export const lengthOf = (from: Spot, corners: readonly Spot[]): number =>
  corners.reduce(
    (sum, { x, z }, i) => sum + Math.hypot(x - (corners[i - 1] ?? from).x, z - (corners[i - 1] ?? from).z),
    0,
  );

export class Course {
  private corners: Point[] = [];
  private plannedAt = Number.NEGATIVE_INFINITY;
  private detouring = false;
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

  /** The metres left, once the last corner is passed. */
  get left(): number {
    return this.corners.length > 1 ? Number.POSITIVE_INFINITY : Math.sqrt(this.x * this.x + this.z * this.z);
  }

  private sees(from: Point, to: Point): boolean {
    return this.world.stage.navigator?.walls.clear(from.x, from.y, from.z, to.x, to.y, to.z) ?? true;
  }

  private isOpen(x: number, z: number, metres: number = Number.POSITIVE_INFINITY): boolean {
    const from = this.here;
    const scale =
      Math.min(metres, Math.max(LOOK_METRES, LOOK_SECONDS * this.world.speed(this.agent))) /
      (Math.sqrt(x * x + z * z) + 1e-9);
    return this.sees(from, { x: from.x + x * scale, y: from.y, z: from.z + z * scale });
  }

  /** Each takes corners wide by a distance of their own, where there is room, so that a crowd does not file round them. */
  private adopt(corners: readonly Point[]): void {
    const wide = 0.3 + 2.2 * randomAt(this.world.parts[this.agent].address, "corner") ** 2;
    let before = this.here;
    this.corners = [];
    for (const [i, corner] of corners.entries()) {
      const after = corners[i + 1];
      if (after && Math.abs(after.y - before.y) < LEVEL_METRES && this.sees(before, after)) continue;
      let chosen = corner;
      if (after) {
        const [back, on] = [lengthOf(before, [corner]) + 1e-9, lengthOf(after, [corner]) + 1e-9];
        const outX = (corner.x - before.x) / back + (corner.x - after.x) / on;
        const outZ = (corner.z - before.z) / back + (corner.z - after.z) / on;
        const out = (metres: number): Point => {
          const scale = metres / (Math.hypot(outX, outZ) + 1e-9);
          return { x: corner.x + outX * scale, y: corner.y, z: corner.z + outZ * scale };
        };
        const fits = [wide, wide / 2, wide / 4, 0.15].find(
          (metres) => this.sees(out(0.02), out(metres + 0.2)) && this.sees(before, out(metres)),
        );
        chosen = out(fits ?? 0);
      }
      this.corners.push(chosen);
      before = chosen;
    }
  }

  private aim(): void {
    const { corners, here } = this;
    while (corners.length > 1) {
      const metres = lengthOf(here, [corners[0]]);
      const level = Math.abs(corners[1].y - here.y) < LEVEL_METRES || metres < 1;
      if (
        metres > 0.3 &&
        !((metres < LOOK_METRES || this.world.step % 12 === 0) && level && this.sees(here, corners[1]))
      )
        break;
      corners.shift();
    }
    this.x = corners[0].x - here.x;
    this.z = corners[0].z - here.z;
  }

  private isLost(): boolean {
    const { step } = this.world;
    return (
      step - this.plannedAt >= REPLAN_STEPS &&
      step % 12 === 0 &&
      !this.isOpen(this.x, this.z, Math.hypot(this.x, this.z) - 0.05)
    );
  }

  /** Sets the direction towards a goal that stays where it is. */
  toward(goal: Point): void {
    const { navigator } = this.world.stage;
    if (this.corners.length > 0) this.aim();
    if (this.corners.length > 0 && !(navigator && this.isLost())) return;
    const { here } = this;
    const straight = this.corners.length === 0 && Math.abs(goal.y - here.y) < LEVEL_METRES && this.sees(here, goal);
    this.adopt(straight || !navigator ? [goal] : navigator.wayBetween(here, goal).corners);
    this.plannedAt = this.world.step;
    this.aim();
  }

  /** Takes that direction while it is open, and else goes round to somewhere `ahead` of here that can be reached. */
  along(x: number, z: number, ahead?: (metres: number) => Spot): void {
    const { stage, step } = this.world;
    if (this.detouring) {
      this.aim();
      this.detouring = !(this.corners.length === 1 && (this.left < 1 || this.isOpen(x, z))) && !this.isLost();
      if (this.detouring) return;
    }
    this.x = x;
    this.z = z;
    if (!stage.navigator || step - this.plannedAt < REPLAN_STEPS || step % 12 !== 0 || this.isOpen(x, z)) return;
    const [{ here }, length] = [this, Math.hypot(x, z)];
    this.plannedAt = step;
    for (const metres of DETOURS_METRES) {
      const spot = ahead?.(metres) ?? { x: here.x + (x * metres) / length, z: here.z + (z * metres) / length };
      const { corners, reaches } = stage.navigator.wayBetween(here, {
        ...spot,
        y: floorUnder(stage.ground, { ...spot, y: spot.y ?? here.y }),
      });
      if (!reaches || lengthOf(here, corners) > 3 * metres + 20) continue;
      this.adopt(corners);
      this.detouring = true;
      this.aim();
      return;
    }
  }
}
