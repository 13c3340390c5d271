import { LIMITS } from "../core/limits.ts";
import { counted } from "../core/text.ts";
import { bakePaths } from "../scene/paths/path.ts";
import { areaRegion, firstCrossing } from "../scene/regions.ts";
import { loadSet } from "../scene/set.ts";
import { bvhOf } from "../scene/set-ground.ts";
import type { KeyPath } from "../shot/explain.ts";
import type { ErrorAt } from "../shot/load.ts";
import { MARK_KEYS, type Placing } from "../shot/schema/placing.ts";
import { Claims } from "./claims.ts";
import { type CrowdBase, type CrowdFill, createAgents, fillByScatter, fillMarks } from "./filling.ts";
import { Floors } from "./floors.ts";
import type { CrowdFiles, CrowdPlacing, PopulateInput } from "./input.ts";
import { findMarks, type MarkContext } from "./marks/marks.ts";
import { gapsOf, placesInRows } from "./marks/rows.ts";
import { createStrokeLayer, PaintStack } from "./paint.ts";
import type { Mark, PlacedAgent, PlaceErrorAt } from "./placed.ts";
import { createBaseLayer } from "./scatter/base-layer.ts";
import type { ScatterContext } from "./scatter/scatter.ts";

export interface Population {
  readonly agents: readonly PlacedAgent[];
  readonly warnings: readonly string[];
  /** All the seats of each seated crowd, taken or not. */
  readonly seats: Readonly<Record<string, readonly Mark[]>>;
  /** These last two are kept so that `repaint` can place a patch again under other strokes. */
  readonly crowdBases: ReadonlyMap<string, CrowdBase>;
  readonly floors: Floors;
}

/** What the crowds that have been placed so far leave for the next. */
export interface PopulateState extends ScatterContext, MarkContext {
  readonly agents: PlacedAgent[];
}

/** `owner` names what is placed, for the messages. */
export function checkOutlines({ area = [], holes = [] }: Placing, owner: string, fail: PlaceErrorAt): void {
  const check = (corners: readonly (readonly number[])[], what: string, path: KeyPath): void => {
    const crossing = firstCrossing(corners);
    if (crossing < 0) return;
    const problem = `${what} of ${owner} crosses itself: the edge from this corner crosses another.`;
    throw fail([...path, crossing], problem, "List the corners in order around it.");
  };
  check(area, "The area", ["area"]);
  for (const [i, corners] of holes.entries()) check(corners, `Hole ${i + 1}`, ["holes", i]);
}

function checkAgentLimit(total: number, fail: PlaceErrorAt): void {
  if (total <= LIMITS.agents) return;
  const about = counted(Math.round(total), "agent");
  const problem = `This brings the shot to about ${about}, past the limit of ${counted(LIMITS.agents, "agent")}.`;
  throw fail([], problem, "Lower the density, or shrink the region.");
}

/** Decides which places one crowd takes. Its size is estimated first, so that a vast crowd is refused quickly. */
export async function fillCrowd(
  name: string,
  crowd: CrowdPlacing,
  files: CrowdFiles,
  state: PopulateState,
  fail: PlaceErrorAt,
): Promise<CrowdFill> {
  const { place } = crowd;
  const { paths, floors, agents } = state;
  const strokes = (place.paint ?? []).map(createStrokeLayer);
  if (MARK_KEYS.some((key) => place[key] !== undefined)) {
    if (place.rows) {
      const [beside, behind] = gapsOf(place.rows.spacing);
      checkAgentLimit(agents.length + placesInRows(paths[place.rows.along], place.rows.rows, beside, behind), fail);
    }
    const marks = await findMarks(name, crowd, files, state, fail);
    checkAgentLimit(agents.length + marks.length, fail);
    return fillMarks(state, name, place, marks, new PaintStack(strokes, floors));
  }
  const base = await createBaseLayer(place, files, paths);
  const layers = base ? [base, ...strokes] : strokes;
  const estimate = layers.reduce((sum, { region, density = 0 }) => sum + region.area * density, place.count ?? 0);
  checkAgentLimit(agents.length + estimate, fail);
  return fillByScatter(state, place, base, strokes);
}

/** The set and its paths, with nobody placed yet. */
export async function openGround(input: Omit<PopulateInput, "crowds">, errorAt: ErrorAt): Promise<PopulateState> {
  const paths = bakePaths(input.paths, errorAt);
  const set = await loadSet(input.set);
  const solids = set.pieces.filter(({ roles }) => roles.includes("obstacle")).map(({ mesh }) => bvhOf(mesh));
  const floors = new Floors(set.ground, input.obstacles.map(areaRegion), solids);
  return { seed: input.seed, paths, set, floors, claims: new Claims(), agents: [] };
}

/** Places every crowd. A change to one moves nobody else, except where an earlier crowd takes a later one's site. */
export async function populate(input: PopulateInput, errorAt: ErrorAt): Promise<Population> {
  const { seed, crowds, placing } = input;
  const state = await openGround(input, errorAt);
  const seats: Record<string, readonly Mark[]> = {};
  const warnings: string[] = [];
  const crowdBases = new Map<string, CrowdBase>();
  for (const [name, crowd] of Object.entries(crowds)) {
    if (Object.keys(crowd.place).length === 0) continue;
    const files = Object.hasOwn(placing, name) ? placing[name] : {};
    const fail: PlaceErrorAt = (path, problem, remedy) => errorAt(["crowds", name, "place", ...path], problem, remedy);
    checkOutlines(crowd.place, `the crowd "${name}"`, fail);
    const fill = await fillCrowd(name, crowd, files, state, fail);
    crowdBases.set(name, fill.crowdBase);
    if (fill.seats) seats[name] = fill.seats;
    for (const agent of createAgents(fill, seed, name, crowd)) state.agents.push(agent);
    for (const shortfall of fill.shortfalls) if (shortfall) warnings.push(`The crowd "${name}" ${shortfall}`);
  }
  return { agents: state.agents, warnings, seats, crowdBases, floors: state.floors };
}
