// A crossing's kerbs, its signal, and who is using it.
import { mean } from "../../core/math/scalar.ts";
import { memo } from "../../core/memo.ts";
import { floorUnder, STOREY_METRES } from "../../scene/ground.ts";
import { type GroundPoint, nearestOnSegment, toGroundPoint } from "../../scene/places.ts";
import { areaRegion, type Region, signedArea } from "../../scene/regions.ts";
import type { Signal } from "../../shot/schema/conditions.ts";
import { isSignalOn } from "../behaviour/signals.ts";
import type { SceneContext } from "../scene.ts";
import { TICK_SECONDS } from "../simulation/world.ts";
import type { Lane, Stretch } from "./lane.ts";

/** An edge of a crossing at which people wait. Places are measured along it, and inwards from it. */
export class Kerb {
  readonly length: number;
  readonly inwardX: number;
  readonly inwardZ: number;

  /** The crossing is on the right of someone who walks from the one to the other. */
  constructor(
    private readonly from: GroundPoint,
    to: GroundPoint,
  ) {
    this.length = Math.hypot(to.x - from.x, to.z - from.z);
    this.inwardX = (from.z - to.z) / this.length;
    this.inwardZ = (to.x - from.x) / this.length;
  }

  alongOf(x: number, z: number): number {
    return (x - this.from.x) * this.inwardZ - (z - this.from.z) * this.inwardX;
  }

  depthOf(x: number, z: number): number {
    return (x - this.from.x) * this.inwardX + (z - this.from.z) * this.inwardZ;
  }

  placeAt(along: number, depth: number): GroundPoint {
    const { from, inwardX, inwardZ } = this;
    return { x: from.x + along * inwardZ + depth * inwardX, z: from.z - along * inwardX + depth * inwardZ };
  }

  /** The cosine between a heading and the way in. */
  inwardnessOf(heading: number): number {
    return Math.sin(heading) * this.inwardX + Math.cos(heading) * this.inwardZ;
  }

  /** Where a line with that heading meets the kerb's own line: how far along the kerb, and after how many metres. */
  meet(x: number, z: number, heading: number): { along: number; metres: number } {
    const metres = -this.depthOf(x, z) / this.inwardnessOf(heading);
    return { along: this.alongOf(x + metres * Math.sin(heading), z + metres * Math.cos(heading)), metres };
  }
}

/** Nobody looks further into a signal's timetable than this many ticks. */
const TICKS_FORESEEN = Math.round(90 / TICK_SECONDS);
const STEP_METRES = 0.25;

export class Crossing {
  readonly region: Region;
  readonly floor: number;
  readonly kerbs: readonly Kerb[];
  /** Whether it leads from one kerb to one other, over a lane. */
  readonly spansRoad: boolean;
  /** The part of each lane that it covers. */
  readonly stretches: readonly (Stretch & { readonly lane: Lane })[];
  readonly hasSignal: boolean;
  /** The seconds since its signal last changed, and until it next does. */
  since = 0;
  until = Number.POSITIVE_INFINITY;
  /** Without a signal it is always on. */
  isOn = true;
  /** Whether anyone is walking over it, or is about to. */
  isInUse = false;
  /** Whether a vehicle is driving over it, or is about to. */
  isBusy = false;
  private readonly isOnAt: (tick: number) => boolean;

  constructor(
    area: readonly (readonly number[])[],
    signal: Signal | undefined,
    lanes: readonly Lane[],
    { ground, clock }: SceneContext,
    direction: 1 | -1,
  ) {
    const corners = area.map(toGroundPoint);
    if (signedArea(corners) < 0) corners.reverse();
    const middle = { x: mean(corners.map(({ x }) => x)), z: mean(corners.map(({ z }) => z)) };
    this.region = areaRegion(area);
    this.floor = floorUnder(ground, { ...middle, y: this.region.heightAt(middle.x, middle.z) });
    this.stretches = lanes.flatMap((lane) => this.stretchesOf(lane));
    const gates = this.stretches.flatMap(({ lane, start, end }) => [lane.placeAt(start), lane.placeAt(end)]);
    const edges = corners
      .map((corner, index) => [corner, corners[(index + 1) % corners.length]])
      .filter(([a, b]) => a.x !== b.x || a.z !== b.z);
    const dry = edges.filter(([a, b]) =>
      gates.every(({ x, z }) => nearestOnSegment(a, b, x, z).distance > STEP_METRES),
    );
    this.kerbs = (dry.length < 2 ? edges : dry).map(([a, b]) => new Kerb(a, b));
    this.spansRoad = dry.length === 2;
    this.hasSignal = signal !== undefined;
    this.isOnAt = memo((tick: number) => !signal || isSignalOn(signal, clock, direction * tick * TICK_SECONDS));
  }

  private stretchesOf(lane: Lane): Crossing["stretches"] {
    const stretches: { lane: Lane; start: number; end: number }[] = [];
    for (const mark of lane.marks) {
      if (!this.region.isNear(mark.x, mark.z, 1) || Math.abs(mark.y - this.floor) > STOREY_METRES) continue;
      for (let along = mark.along; along < mark.along + 1; along += STEP_METRES) {
        const { x, z } = lane.placeAt(along);
        if (!this.region.holds(x, z)) continue;
        const last = stretches.at(-1);
        if (last && along - last.end < 1) last.end = along;
        else stretches.push({ lane, start: along, end: along });
      }
    }
    return stretches;
  }

  private secondsToChange(tick: number, way: 1 | -1): number {
    for (let ticks = 1; ticks <= TICKS_FORESEEN; ticks++)
      if (this.isOnAt(tick + way * ticks) !== this.isOn) return (ticks - 1) * TICK_SECONDS;
    return Number.POSITIVE_INFINITY;
  }

  /** Reads the signal at that tick, counted from the origin the way that time runs. */
  readSignal(tick: number): void {
    if (!this.hasSignal) return;
    this.isOn = this.isOnAt(tick);
    this.since = this.secondsToChange(tick, -1);
    this.until = this.secondsToChange(tick, 1);
  }

  /** The edge by which someone on that line leaves, and the metres to it. */
  exitOf(x: number, z: number, heading: number, entry?: Kerb): { kerb: Kerb; metres: number } | undefined {
    const exits = this.kerbs.filter(
      (kerb) => kerb !== entry && (this.spansRoad && entry ? true : kerb.inwardnessOf(heading) < 0),
    );
    const metresTo = (kerb: Kerb): number => (this.spansRoad ? kerb.depthOf(x, z) : kerb.meet(x, z, heading).metres);
    return exits
      .map((kerb) => ({ kerb, metres: metresTo(kerb) }))
      .filter(({ metres }) => metres > 0)
      .sort((a, b) => a.metres - b.metres)[0];
  }
}
