// Moves the agents that a clip is carrying. Steering leaves them alone meanwhile, and the others make way for them.

import { SAMPLES_A_SECOND } from "../../animate/curves.ts";
import { DEFAULT_FADE_SECONDS, isLayer } from "../../animate/timeline/program.ts";
import { type Placing, placingAt, seenFrom } from "../../animate/travel.ts";
import { clamp, smoothstep } from "../../core/math/scalar.ts";
import { secondsAt } from "../../core/time.ts";
import type { History } from "../behaviour/history.ts";
import { visitAddress } from "../behaviour/visits.ts";
import { type Carrier, playbackOf, type Travel, travelKey } from "../carrying.ts";
import { chooseTimelineClip, chooseTriggerClip } from "../choices.ts";
import { Perches } from "./perches.ts";
import { AGENT_STATUS, STEP_SECONDS, type World } from "./world.ts";

/** A clip on an agent's whole body. */
interface Playing {
  readonly start: number;
  readonly end?: number;
  readonly fade: number;
  readonly once: boolean;
  readonly travel?: Travel;
  readonly isOfState: boolean;
}

interface Ride extends Playing {
  readonly travel: Travel;
  /** What the agent had of velocity besides the clip's. It dies away as the clip fades in. */
  readonly vx: number;
  readonly vz: number;
}

/** Someone who is down goes no nearer to a wall than this. Those who end on their feet may be vaulting it. */
const WALL_ROOM_METRES = 0.3;
/** Metres a second. Someone slower than this may be sitting down on a bench, which the navmesh takes for a wall. */
const FASTEST_INTO_WALLS = 1;

export class Carried {
  private readonly carriable: readonly number[];
  private readonly rides = new Map<number, Ride>();

  private readonly perches: Perches;

  constructor(private readonly world: World) {
    this.perches = new Perches(world);
    this.carriable = world.direction > 0 ? world.plans.flatMap(({ carrier }, agent) => (carrier ? agent : [])) : [];
  }

  has(agent: number): boolean {
    return this.rides.size > 0 && this.rides.has(agent);
  }

  /** Whether it is sitting on a ledge, or getting off one. */
  isPerched(agent: number): boolean {
    return this.perches.has(agent);
  }

  /** Whether it is carried by a clip other than its state's. */
  isCarriedOff(agent: number): boolean {
    return this.rides.get(agent)?.isOfState === false;
  }

  /** The clips that have begun, as the agent's program will list them. */
  private listPlayings(agent: number, { firings: fired = [], visits = [] }: History): Playing[] {
    const { crowd, address, firings, carrier, pairs } = this.world.plans[agent];
    const { clock } = this.world.scene;
    const timed = crowd.timeline.flatMap((entry) => {
      const { frame, until, play } = entry;
      if (frame === undefined || play === undefined) return [];
      const end = until === undefined ? undefined : secondsAt(clock, until);
      return { entry, clip: chooseTimelineClip(play, address), start: secondsAt(clock, frame), end, once: false };
    });
    const triggered = [...firings, ...fired].flatMap(({ trigger, start, end }) => {
      const entry = crowd.triggers[trigger];
      const clip = chooseTriggerClip(entry, address);
      return clip === undefined ? [] : { entry, clip, start, end, once: entry.mode === "once" };
    });
    const visited = visits.slice(-1).flatMap(({ state, playing: start, end }) => {
      const entry = playbackOf(crowd.states?.[state] ?? {});
      const clip = chooseTriggerClip(entry, visitAddress(address, visits.length - 1));
      const isPlayed = clip !== undefined && start !== undefined && !Object.hasOwn(pairs, clip);
      return isPlayed ? { entry, clip, start, end, once: false } : [];
    });
    return [...timed, ...triggered, ...visited]
      .filter(({ entry, clip, start }) => start <= this.world.seconds && !isLayer({ ...entry, clip }))
      .map(({ entry, clip, ...span }) => ({
        ...span,
        isOfState: entry === visited[0]?.entry,
        fade: entry.fade ?? DEFAULT_FADE_SECONDS,
        travel: carrier?.travels[travelKey(clip, entry)],
      }));
  }

  /** Finds who is carried now. Nobody is carried off a seat. */
  update(historyOf: (agent: number) => History, isSeated: (agent: number) => boolean): void {
    const { world, rides } = this;
    const { seconds } = world;
    const hasPlayed = ({ start, travel }: Playing): boolean =>
      travel !== undefined && (seconds - start) * SAMPLES_A_SECOND >= travel.placings.length - 1;
    for (const agent of this.carriable) {
      const playing = this.listPlayings(agent, historyOf(agent))
        .filter((each) => seconds < (each.end ?? Number.POSITIVE_INFINITY) && !(each.once && hasPlayed(each)))
        .sort((a, b) => a.start - b.start)
        .at(-1);
      const travel = world.state[agent] >= AGENT_STATUS.resting && !isSeated(agent) ? playing?.travel : undefined;
      const wasCarried = rides.has(agent);
      if (!playing || !travel || (travel.endsUpright && hasPlayed(playing))) rides.delete(agent);
      else if (rides.get(agent)?.start !== playing.start) rides.set(agent, this.beginRide(agent, playing, travel));
      if (rides.has(agent)) world.rest(agent);
      else if (world.state[agent] === AGENT_STATUS.walking) this.perches.leave(agent);
      if (wasCarried || rides.has(agent)) world.pinned[agent] = Number(rides.has(agent));
    }
  }

  /** Metres a second along X and Z, and radians in the step, that the clip gives the agent now. */
  private velocityOf(agent: number, { travel: { placings }, start }: Pick<Ride, "travel" | "start">): number[] {
    const { heading, plans, seconds } = this.world;
    const placingAfter = (steps: number): Placing =>
      placingAt(placings, clamp((seconds - start) * SAMPLES_A_SECOND + steps, 0, placings.length - 1));
    const [across, along, turn] = seenFrom(placingAfter(0), placingAfter(1));
    const scale = (plans[agent].carrier as Carrier).legMetres / STEP_SECONDS;
    const sine = Math.sin(heading[agent]);
    const cosine = Math.cos(heading[agent]);
    return [scale * (across * cosine + along * sine), scale * (along * cosine - across * sine), turn];
  }

  private beginRide(agent: number, playing: Playing, travel: Travel): Ride {
    const { vx, vz, plans } = this.world;
    this.perches.noteRide(agent, travel, (plans[agent].carrier as Carrier).legMetres);
    const [x, z] = this.velocityOf(agent, { travel, start: playing.start });
    // Someone who stands has nothing to lose, and goes just as the clip does.
    const moves = smoothstep(0.1, 0.5, this.world.speed(agent));
    return { ...playing, travel, vx: vx[agent] - moves * x, vz: vz[agent] - moves * z };
  }

  private isBlocked(agent: number): boolean {
    const { x, y, z, vx, vz, scene } = this.world;
    const speed = this.world.speed(agent);
    if (!scene.navigator || speed < FASTEST_INTO_WALLS) return false;
    const ahead = STEP_SECONDS + WALL_ROOM_METRES / speed;
    const toX = x[agent] + ahead * vx[agent];
    const toZ = z[agent] + ahead * vz[agent];
    return !scene.navigator.walls.isClearBetween(x[agent], y[agent], z[agent], toX, y[agent], toZ);
  }

  /** Moves each of them on by one step. */
  move(): void {
    const { x, y, z, vx, vz, heading, scene, seconds } = this.world;
    for (const [agent, ride] of this.rides) {
      const [clipVx, clipVz, turn] = this.velocityOf(agent, ride);
      const left = smoothstep(ride.fade + 1e-6, 0, seconds - ride.start + STEP_SECONDS / 2);
      vx[agent] = clipVx + left * ride.vx;
      vz[agent] = clipVz + left * ride.vz;
      if (!ride.travel.endsUpright && this.isBlocked(agent)) vx[agent] = vz[agent] = 0;
      x[agent] += vx[agent] * STEP_SECONDS;
      z[agent] += vz[agent] * STEP_SECONDS;
      if (!this.perches.has(agent)) y[agent] = scene.ground.heightAt(x[agent], z[agent], y[agent]);
      heading[agent] += turn;
    }
  }
}
