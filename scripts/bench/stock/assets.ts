import type { CrowdEvaluator } from "../../../src/animate/crowd/evaluator.ts";
import { MOMENT } from "../../../src/animate/curves.ts";
import { samplePathAtPhase, samplePhase } from "../../../src/animate/timeline/instance.ts";
import { LEVEL_ERRORS_METRES } from "../../../src/character/detail-levels.ts";
import { buildPersonMesh } from "../../../src/character/store.ts";
import { upTo } from "../../../src/core/math/scalar.ts";
import { bakeMotion } from "../../../src/export/scene/baked-motion.ts";
import type { Selected, Selection } from "../../../src/export/scene/selection.ts";
import { atlasOf, mergedMesh } from "./merge.ts";
import { CELL, type StockScene, type StockWalk } from "./scene.ts";

const STOCK_PEOPLE = 50;
const KEYS_A_CYCLE = 32;

/** One cycle of an agent's finished walk, as a bare clip. */
export async function walkOf(evaluator: CrowdEvaluator, { hold }: Selection, selected: Selected): Promise<StockWalk> {
  const animated = evaluator.resolveAgent(selected.batch, selected.agent);
  const secondsAfter = (cycles: number): number => {
    const moment = new Float64Array(MOMENT.size);
    samplePhase(moment, animated);
    moment[MOMENT.phase] += cycles;
    samplePathAtPhase(moment, animated, moment);
    return moment[MOMENT.seconds];
  };
  // It is taken round the origin, since a stroller's next whole cycle may end beyond a short cut's archive.
  const start = secondsAfter(-0.5);
  const cycleSeconds = secondsAfter(0.5) - start;
  const times = upTo(KEYS_A_CYCLE + 1).map((key) => (key * cycleSeconds) / KEYS_A_CYCLE);
  const moments = times.map((seconds) => start + seconds);
  const [{ roots: hips, rotations }] = await bakeMotion(evaluator, { agents: [selected], hold }, moments, 0);
  return { times: Float32Array.from(times), hips, rotations };
}

export async function stockCast(
  evaluator: CrowdEvaluator,
  selection: Selection,
): Promise<Pick<StockScene, "people" | "atlas">> {
  const people = [];
  for (const selected of selection.agents.slice(0, STOCK_PEOPLE)) {
    const { person } = evaluator.resolveAgent(selected.batch, selected.agent);
    people.push({
      anatomy: person.anatomy,
      levels: await Promise.all(LEVEL_ERRORS_METRES.map((_, level) => buildPersonMesh(person, level))),
      walk: await walkOf(evaluator, selection, selected),
    });
  }
  const atlas = await atlasOf(people.flatMap(({ levels }) => levels.flatMap(({ pieces }) => pieces)));
  return {
    people: people.map((each) => ({ ...each, levels: each.levels.map((mesh) => mergedMesh(mesh, atlas)) })),
    atlas: { texels: atlas.texels, size: atlas.across * CELL },
  };
}
