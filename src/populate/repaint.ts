// Places a patch again under other strokes, at a cost that follows the patch and not the shot.
import type { Region } from "../scene/regions.ts";
import type { Stroke } from "../shot/schema/placing.ts";
import type { Shot } from "../shot/shot.ts";
import { Claims } from "./claims.ts";
import { agentsOn, unerased } from "./filling.ts";
import { Painting, strokeCoat } from "./paint.ts";
import type { PlacedAgent } from "./placed.ts";
import type { Population } from "./populate.ts";
import { type Plot, scatter } from "./scatter/scatter.ts";

type Script = Pick<Shot, "seed" | "crowds">;

/** Further than a mark keeps anyone else away. */
const MARK_REACH_METRES = 1;

/** Everyone whose site or mark is in the region. */
function placedWithin({ footings, floors }: Population, { seed, crowds }: Script, within: Region): PlacedAgent[] {
  const plot: Plot = { seed, floors, claims: new Claims(), within };
  return Object.entries(crowds).flatMap(([crowd, spec]) => {
    const { base, claimed } = footings.get(crowd) ?? {};
    const strokes = (spec.place.paint ?? []).map(strokeCoat);
    const painting = new Painting(base ? [base, ...strokes] : strokes, floors);
    if (!claimed) return agentsOn({ marks: scatter(plot, painting).marks, painting }, seed, crowd, spec);
    const near = claimed.filter(({ x, z }) => within.isNear(x, z, MARK_REACH_METRES));
    for (const mark of near) plot.claims.marks.add(mark);
    const inside = near.filter(({ x, z }) => within.holds(x, z));
    return agentsOn({ marks: unerased(plot, crowd, inside, painting), painting }, seed, crowd, spec);
  });
}

/**
 * Who comes and who goes if those crowds get one more stroke. Someone whom it moves or turns does both, and someone
 * whom it recasts only comes. The script may differ in its strokes from the one that made the population. A later crowd
 * with a `count` keeps its density here, so those who make up its number are not found.
 */
export function repaint(
  population: Population,
  script: Script,
  crowds: readonly string[],
  stroke: Stroke,
): { come: PlacedAgent[]; gone: string[] } {
  const { region } = strokeCoat(stroke);
  const painted = Object.entries(script.crowds).map(([name, spec]) => [
    name,
    crowds.includes(name) ? { ...spec, place: { ...spec.place, paint: [...(spec.place.paint ?? []), stroke] } } : spec,
  ]);
  const before = new Map(placedWithin(population, script, region).map((agent) => [agent.id, agent]));
  const after = placedWithin(population, { ...script, crowds: Object.fromEntries(painted) }, region);
  const come = after.filter(({ id, x, z, heading, cast, play }) => {
    const was = before.get(id);
    if (was?.x !== x || was.z !== z || was.heading !== heading) return true;
    before.delete(id);
    return was.cast !== cast || was.play !== play;
  });
  return { come, gone: [...before.keys()] };
}
