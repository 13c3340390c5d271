// Scattering and emitting are made for people. This puts the vehicles among them in the middle of their lanes, clear of
// each other, of crossings and of junctions.
import { EVERYONE } from "../../character/cast.ts";
import { counted } from "../../core/text.ts";
import { locateOnPath } from "../../scene/paths/path.ts";
import { MARK_KEYS } from "../../shot/schema/placing.ts";
import { agentAddress, chooseCharacter } from "../choices.ts";
import type { SimulationInput } from "../input.ts";
import type { SceneContext } from "../scene.ts";
import type { Spawn } from "../spawning/spawn.ts";
import type { Lane, Stretch } from "./lane.ts";
import { type LaneUser, layOutRoads } from "./roads.ts";

/** The least room before and behind a vehicle that is lined up. */
const GAP_METRES = 2.5;
const SEARCH_STEP_METRES = 0.5;

interface Placing extends LaneUser {
  readonly spawn: Spawn;
}

function placingOf(input: SimulationInput, { paths }: SceneContext, spawn: Spawn): Placing[] {
  const crowd = input.crowds[spawn.crowd];
  const path = crowd.move?.follow;
  if (path === undefined || !Object.hasOwn(paths, path)) return [];
  const size = input.physiques[chooseCharacter(spawn, crowd, agentAddress(input.seed, spawn.id)) ?? EVERYONE]?.vehicle;
  return size ? [{ spawn, path, size }] : [];
}

/** The nearest place along the lane at which a vehicle of that length is clear of those stretches. */
function findRoom(lane: Lane, wanted: number, length: number, taken: readonly Stretch[]): number | undefined {
  const reach = length / 2 + GAP_METRES;
  const isClear = (along: number): boolean =>
    (lane.path.closed || (along >= 0 && along < lane.path.length)) &&
    taken.every(
      ({ start, end }) =>
        Math.abs(lane.metresBetween(along, (start + end) / 2, lane.path.length / 2)) >= reach + (end - start) / 2,
    );
  for (let metres = 0; metres < lane.path.length; metres += SEARCH_STEP_METRES) {
    const found = [wanted - metres, wanted + metres].find(isClear);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** Vehicles on marks of their own stay there. Scattered ones for which a lane has no room are left out, with a warning. */
export function lineUpVehicles(
  input: SimulationInput,
  spawns: readonly Spawn[],
  scene: SceneContext,
): { spawns: readonly Spawn[]; warnings: string[] } {
  const hasVehicles = Object.values(input.physiques).some(({ vehicle }) => vehicle);
  const placings = hasVehicles ? spawns.flatMap((spawn) => placingOf(input, scene, spawn)) : [];
  if (placings.length === 0) return { spawns, warnings: [] };
  const roads = layOutRoads(placings, { ...scene, crossings: input.crossings, signals: input.signals }, 1);
  const kept = [...roads.approaches, ...roads.crossings.flatMap(({ stretches }) => stretches)];
  const moved = new Map<Spawn, Spawn | undefined>();
  const warnings: string[] = [];
  const isMarked = ({ spawn }: Placing): boolean =>
    spawn.spawnSeconds === undefined && MARK_KEYS.some((way) => input.crowds[spawn.crowd].place[way] !== undefined);
  for (const [name, lane] of roads.lanes) {
    const own = placings.filter(({ path }) => path === name).sort((a, b) => Number(isMarked(b)) - Number(isMarked(a)));
    const taken: Stretch[] = kept.filter((stretch) => stretch.lane === lane);
    let shortestRefused = Number.POSITIVE_INFINITY;
    let refused = 0;
    for (const placing of own) {
      const { spawn, size } = placing;
      const isEmitted = spawn.spawnSeconds !== undefined;
      const wanted = locateOnPath(lane.path, spawn.x, spawn.z).along;
      const stays = isEmitted || isMarked(placing);
      const along = stays
        ? wanted
        : size.length < shortestRefused
          ? findRoom(lane, wanted, size.length, taken)
          : undefined;
      if (along === undefined) {
        shortestRefused = Math.min(shortestRefused, size.length);
        refused++;
      } else if (!isEmitted) taken.push({ start: along - size.length / 2, end: along + size.length / 2 });
      if (!isMarked(placing))
        moved.set(
          spawn,
          along === undefined ? undefined : { ...spawn, ...lane.placeAt(along), y: lane.heightAt(along) },
        );
    }
    if (refused > 0)
      warnings.push(
        `The lane "${name}" has no room for ${counted(refused, "vehicle")}. Lengthen it, or lower the \`count\`.`,
      );
  }
  return { spawns: spawns.flatMap((spawn) => (moved.has(spawn) ? (moved.get(spawn) ?? []) : spawn)), warnings };
}
