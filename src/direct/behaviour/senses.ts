// Compiles conditions into tests of one agent, as the world is at this tick.
import { idMatcher } from "../../core/id-patterns.ts";
import { DEGREE, upTo } from "../../core/math/scalar.ts";
import { memo } from "../../core/memo.ts";
import { secondsAt } from "../../core/time.ts";
import type { Point } from "../../scene/navigation/navigator.ts";
import { type GroundPoint, headingTo } from "../../scene/places.ts";
import { areaRegion } from "../../scene/regions.ts";
import { isClearAbove } from "../../scene/sight.ts";
import type { Condition } from "../../shot/schema/conditions.ts";
import { placeOf } from "../simulation/nearest-agents.ts";
import type { World } from "../simulation/world.ts";
import { isSignalOn } from "./signals.ts";

export type Test = (agent: number) => boolean;

/** What conditions ask of an agent besides where it is. */
export interface Minds {
  has(agent: number, attribute: string): boolean;
  hasArrived(agent: number): boolean;
  hasPartner(agent: number): boolean;
  secondsInState(agent: number): number;
}

const NEAR_METRES = 2;
const SIGHT = { metres: 20, halfAngle: 80 * DEGREE, eyeMetres: 1.5 };

const sideOf = (a: GroundPoint, b: GroundPoint, c: GroundPoint): number =>
  Math.sign((b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x));

const crosses = (from: GroundPoint, to: GroundPoint, corners: readonly GroundPoint[]): boolean =>
  corners.some((a, index) => {
    const b = corners[(index + 1) % corners.length];
    return sideOf(from, to, a) * sideOf(from, to, b) < 0 && sideOf(a, b, from) * sideOf(a, b, to) < 0;
  });

/** People do not hide each other. */
function canSee(world: World, agent: number, spot: GroundPoint): boolean {
  const from = placeOf(world, agent);
  const to: Point = { x: spot.x, y: spot.y ?? from.y, z: spot.z };
  if (Math.cos(headingTo(from, to) - world.heading[agent]) < Math.cos(SIGHT.halfAngle)) return false;
  const { obstacles, set } = world.scene;
  const hides = (corners: readonly GroundPoint[]): boolean =>
    world.onFloor(agent, corners[0].y) && crosses(from, to, corners);
  return !obstacles.some(hides) && isClearAbove(set, from, to, SIGHT.eyeMetres);
}

function compileSensing({ near, see, within, count = 1 }: Condition, world: World, has: Test): Test {
  const sensed = (near ?? see) as NonNullable<Condition["near"]>;
  const metres = within ?? (see ? SIGHT.metres : NEAR_METRES);
  if (typeof sensed !== "string" || !sensed.includes("*")) {
    const target = world.resolveTarget(sensed);
    return (agent) =>
      target.distanceTo(agent) < metres &&
      has(target.agent ?? agent) &&
      (!see || canSee(world, agent, target.spot() as GroundPoint));
  }
  const matches = idMatcher([sensed]);
  const isNamed = world.plans.map(({ agent }) => matches(agent.id));
  const named = upTo(world.count).filter((agent) => isNamed[agent]);
  return (agent) => {
    let found = 0;
    const completes = (other: number): boolean =>
      isNamed[other] && has(other) && (!see || canSee(world, agent, placeOf(world, other))) && ++found >= count;
    // A few who are named are sooner asked than all who are near.
    if (named.length > metres * metres) return world.grid.some(agent, metres, completes);
    return named.some(
      (other) =>
        other !== agent &&
        world.state[other] > 0 &&
        world.onFloor(agent, world.y[other]) &&
        world.distance(agent, world.x[other], world.z[other]) < metres &&
        completes(other),
    );
  };
}

function compileTest(when: Condition, world: World, minds: Minds): Test {
  const { frame, signal, after, enter, arrive, alone, all, any, not } = when;
  const { clock, signals } = world.scene;
  const compilePart = (part: Condition): Test => compileCondition(part, world, minds);
  if (frame !== undefined) return () => world.seconds >= secondsAt(clock, frame) - 1e-6;
  if (signal !== undefined) {
    const isOnAt = memo((seconds: number) => isSignalOn(signals[signal], clock, seconds));
    return () => isOnAt(world.seconds);
  }
  if (after !== undefined) return (agent) => minds.secondsInState(agent) >= after - 1e-6;
  if (arrive) return (agent) => minds.hasArrived(agent);
  if (alone) return (agent) => !minds.hasPartner(agent);
  if (not) {
    const holds = compilePart(not);
    return (agent) => !holds(agent);
  }
  if (enter) {
    const region = areaRegion(enter);
    const { x, z } = world;
    return (agent) => region.holds(x[agent], z[agent]) && world.onFloor(agent, region.heightAt(x[agent], z[agent]));
  }
  const parts = (all ?? any ?? []).map(compilePart);
  return any ? (agent) => parts.some((holds) => holds(agent)) : (agent) => parts.every((holds) => holds(agent));
}

export function compileCondition(when: Condition, world: World, minds: Minds): Test {
  const { has: attribute } = when;
  const has: Test = attribute === undefined ? () => true : (agent) => minds.has(agent, attribute);
  if (when.near ?? when.see) return compileSensing(when, world, has);
  const holds = compileTest(when, world, minds);
  return (agent) => holds(agent) && has(agent);
}
