// The quick painter's last pass costs less where there is less to read. A tile's kind follows from its own agents, so
// that it is drawn the same way in a retake.
import { type Areas, CARD_LEVEL, FAR_FROM_METRES, FAR_SWELLING, FIRST_FAR_LEVEL, UNSEEN } from "../request.ts";
import type { FramePlan, Planner } from "./planner.ts";
import { mergeTiles } from "./tiles.ts";

export function areasOf(
  { grid, marginMetres }: Planner,
  { setting, agents }: FramePlan,
  tiles: readonly number[],
): Areas {
  const nearMetres = Math.max(FAR_FROM_METRES, setting.still.view.nearMetres) + FAR_SWELLING * marginMetres;
  const kinds = new Uint8Array(grid.count);
  for (const agent of agents) {
    let kind = 0;
    for (const { level } of agent.moments)
      if (level !== UNSEEN)
        kind = Math.max(kind, level < FIRST_FAR_LEVEL || level === CARD_LEVEL || agent.depth < nearMetres ? 2 : 1);
    for (const tile of agent.tiles) kinds[tile] = Math.max(kinds[tile], kind);
  }
  const [empty, far, near] = [0, 1, 2].map((kind) =>
    mergeTiles(
      grid,
      tiles.filter((tile) => kinds[tile] === kind),
    ),
  );
  return { empty, far, near };
}
