// One vehicle on its lane. It keeps its distance by the Intelligent Driver Model (Treiber, Hennecke and Helbing 2000).
import type { VehicleSize } from "../../character/casting/physique.ts";
import { smoothAt } from "../../core/math/keys.ts";
import { clamp, lerp, smoothstep, unwrapAngle } from "../../core/math/scalar.ts";
import { randomAt } from "../../core/random.ts";
import type { UprightBox } from "../../scene/navigation/vehicles.ts";
import { locateOnPath } from "../../scene/paths/path.ts";
import { STEP_SECONDS, type World } from "../simulation/world.ts";
import { boxOf, type Pose } from "./boxes.ts";
import { EASY_BRAKING, type Lane } from "./lane.ts";

/** Metres a second squared. */
export const FIRM_BRAKING = 3.5;
export const HARDEST_BRAKING = 8;
/** A driver heeds nothing further off than this, or than it needs to stop. */
const LEAST_SIGHT_METRES = 60;
/** However hard it must brake, it comes no nearer than this to what is ahead. */
const LAST_METRES = 0.1;

/** Something ahead: the metres to it from the vehicle's front, and its speed along the lane. */
export interface Obstacle {
  readonly gap: number;
  readonly speed: number;
}

export class Driver {
  readonly size: VehicleSize;
  /** Whether it heeds what is ahead. */
  readonly heeds: boolean;
  /** The metres that it leaves to whatever it stops behind. */
  readonly standoff: number;
  along: number;
  speed = 0;
  /** The metres that it can go before it must stand, as things are. */
  stopsIn = Number.POSITIVE_INFINITY;
  /** The crossings' stretches at which it has decided to stop. */
  readonly stoppingAt = new Set<object>();
  private readonly headwaySeconds: number;
  private readonly power: number;
  private acceleration = 0;
  private room = Number.POSITIVE_INFINITY;
  /** Where it began, and by how much it was off its lane there. That fades as it drives. */
  private readonly joining: Pose & { readonly along: number; readonly metres: number };

  constructor(
    private readonly world: World,
    readonly agent: number,
    readonly lane: Lane,
  ) {
    const { physique, address, crowd } = world.plans[agent];
    this.size = physique.vehicle as VehicleSize;
    this.heeds = crowd.move?.avoid !== false;
    this.standoff = lerp(1.5, 2.4, randomAt(address, "standoff"));
    this.headwaySeconds = lerp(1, 1.5, randomAt(address, "headway"));
    this.power = lerp(2.2, 1.1, smoothstep(4, 12, this.size.length)) * lerp(0.85, 1.15, randomAt(address, "power"));
    this.along = lane.direction * locateOnPath(lane.path, world.x[agent], world.z[agent]).along;
    const onLane = lane.poseAt(this.along, this.size.length);
    const x = world.x[agent] - onLane.x;
    const z = world.z[agent] - onLane.z;
    const heading = unwrapAngle(world.heading[agent] - onLane.heading, 0);
    this.joining = { x, z, heading, along: this.along, metres: Math.max(2 * this.size.length, 6 * Math.hypot(x, z)) };
  }

  get front(): number {
    return this.along + this.size.length / 2;
  }

  get sightMetres(): number {
    return Math.max(LEAST_SIGHT_METRES, 2 * this.speed + this.speed ** 2 / EASY_BRAKING);
  }

  /** Where it will be after that many more metres. */
  poseAfter(metres: number): Pose {
    const { lane, joining, along } = this;
    const pose = lane.poseAt(along + metres, this.size.length);
    const share = (along + metres - joining.along) / joining.metres;
    if (share >= 1) return pose;
    const left = 1 - smoothstep(0, 1, share);
    const aside = joining.x * Math.cos(pose.heading) - joining.z * Math.sin(pose.heading);
    const veer = Math.atan((lane.direction * aside * -6 * share * (1 - share)) / joining.metres);
    return {
      x: pose.x + left * joining.x,
      z: pose.z + left * joining.z,
      heading: pose.heading + left * joining.heading + veer,
    };
  }

  boxAfter(metres: number): UprightBox {
    const { x, z, heading } = this.poseAfter(metres);
    return boxOf(this.size, { x, y: this.world.y[this.agent], z, heading });
  }

  /** The metres that it can be expected to go in that time. */
  metresIn(seconds: number): number {
    const gained = (Math.max(0, this.acceleration) * seconds ** 2) / 2;
    return Math.min(this.speed * seconds + gained, Math.max(this.stopsIn, this.speed ** 2 / (2 * HARDEST_BRAKING)));
  }

  /** The metres a second at which it would go on an empty road, a moment from now. */
  wantedSpeed(): number {
    const { world, lane } = this;
    const { speeds = [[0, 0]], paced = false } = world.plans[this.agent].route;
    const limit = Math.min(lane.limitAt(this.along, paced), lane.limitAt(this.along + 0.6 * this.speed, paced));
    return paced ? limit : Math.min(limit, smoothAt(speeds, world.seconds + world.direction * 0.5));
  }

  /** The seconds that it would take over that many metres of empty road. */
  secondsOver(metres: number): number {
    const top = Math.max(this.wantedSpeed(), 0.1);
    const rate = 0.7 * this.power;
    const speed = Math.min(this.speed, top);
    const reached = Math.min(top, Math.sqrt(speed ** 2 + 2 * rate * metres));
    return (reached - speed) / rate + (metres - (reached ** 2 - speed ** 2) / (2 * rate)) / top;
  }

  canStopIn(metres: number, braking: number): boolean {
    return this.speed ** 2 <= 2 * braking * metres;
  }

  /** The most metres a second at which it can come upon that obstacle and need not brake hard. */
  safeSpeedBehind({ gap, speed }: Obstacle): number {
    const room = Math.max(0, gap - this.standoff);
    return Math.min(room / this.headwaySeconds, Math.sqrt(speed ** 2 + 2 * EASY_BRAKING * room));
  }

  /** Chooses its acceleration until the next tick. */
  respondTo(obstacles: readonly Obstacle[]): void {
    const { speed, power } = this;
    const wanted = this.wantedSpeed();
    const free =
      speed < wanted ? power * (1 - ((speed / wanted) ** 2) ** 2) : Math.max(-FIRM_BRAKING, (wanted - speed) / 0.5);
    let acceleration = free;
    this.room = Number.POSITIVE_INFINITY;
    for (const ahead of obstacles) {
      const closing = (speed * (speed - ahead.speed)) / (2 * Math.sqrt(power * EASY_BRAKING));
      const crowding = (this.standoff + Math.max(0, speed * this.headwaySeconds + closing)) / Math.max(ahead.gap, 0.01);
      // The least of the free and the following term is IDM+ (Schakel, van Arem and Netten 2010).
      const following = power * (1 - crowding ** 2);
      // The model overreacts to what appears suddenly, so it brakes little harder than it must.
      const needed = (speed ** 2 - ahead.speed ** 2) / (2 * Math.max(0.01, ahead.gap - 0.5));
      acceleration = Math.min(acceleration, Math.max(following, -Math.max(EASY_BRAKING, 1.15 * needed)));
      this.room = Math.min(this.room, ahead.gap - LAST_METRES + 0.1 * ahead.speed);
    }
    // The model would creep for ever towards a standstill.
    const halts = speed < 0.25 && acceleration < (wanted < 0.3 ? 0.01 : 0.3 * power);
    this.acceleration = clamp(halts ? Math.min(acceleration, -0.6) : acceleration, -HARDEST_BRAKING, power);
  }

  /** Drives for one step. */
  advance(): void {
    const { world, agent } = this;
    this.speed = clamp(this.speed + this.acceleration * STEP_SECONDS, 0, Math.max(0, this.room) / STEP_SECONDS);
    const metres = this.speed * STEP_SECONDS;
    this.along += metres;
    this.room -= metres;
    const { x, z, heading } = this.poseAfter(0);
    world.x[agent] = x;
    world.z[agent] = z;
    world.y[agent] = world.scene.ground.heightAt(x, z, world.y[agent]);
    world.heading[agent] = unwrapAngle(heading, world.heading[agent]);
    this.shareVelocity();
  }

  shareVelocity(): void {
    const { world, agent, speed } = this;
    world.vx[agent] = world.direction * speed * Math.sin(world.heading[agent]);
    world.vz[agent] = world.direction * speed * Math.cos(world.heading[agent]);
  }
}
