// Classifies tiles, so that the lighting pass reads only what a tile can hold. A tile's class depends only on
// its own agents' states, so that a retake draws it the same way.
import { bodyRadius, locatePelvis } from "../../animate/pose/bounds.ts";
import {
  FAR_BOUNDS_SCALE,
  FAR_FROM_METRES,
  FIRST_FAR_LEVEL,
  IMPOSTOR_LEVEL,
  SHADOW_ONLY,
  type TileClasses,
} from "../request.ts";
import type { PlannedAgent } from "./agent-planner.ts";
import type { FramePlan } from "./planner.ts";
import { type Grid, mergeTiles } from "./tiles.ts";
import { dot3 } from "./view.ts";

const EMPTY = 0;
const FAR = 1;
const NEAR = 2;
/** This margin makes sure that anyone who is far here is also far to the page, whatever the rounding. */
const SLACK_METRES = 0.01;

const pelvis = new Float64Array(3);

function classOf({ animated, instances }: PlannedAgent, { setup, states }: FramePlan): number {
  const { view } = setup.midFrame;
  const radius = FAR_BOUNDS_SCALE * bodyRadius(animated.body.anatomy);
  let tileClass = EMPTY;
  for (const { level, state } of instances) {
    if (level === SHADOW_ONLY) continue;
    if (level < FIRST_FAR_LEVEL || level === IMPOSTOR_LEVEL) return NEAR;
    locatePelvis(pelvis, states, state);
    const nearest = dot3(view.forward, pelvis[0], pelvis[1], pelvis[2]) - radius;
    if (nearest < Math.max(FAR_FROM_METRES, view.nearMetres) + SLACK_METRES) return NEAR;
    tileClass = FAR;
  }
  return tileClass;
}

export function classifyTiles(grid: Grid, plan: FramePlan, tiles: readonly number[]): TileClasses {
  const classes = new Uint8Array(grid.count);
  for (const agent of plan.agents) {
    const tileClass = classOf(agent, plan);
    for (const tile of agent.tiles) classes[tile] = Math.max(classes[tile], tileClass);
  }
  const tilesOf = (tileClass: number): number[] => tiles.filter((tile) => classes[tile] === tileClass);
  return {
    empty: mergeTiles(grid, tilesOf(EMPTY)),
    far: mergeTiles(grid, tilesOf(FAR)),
    near: mergeTiles(grid, tilesOf(NEAR)),
  };
}
