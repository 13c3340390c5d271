import { crowdOf } from "../../core/id-patterns.ts";
import { counted } from "../../core/text.ts";
import { STOREY_METRES } from "../../scene/ground.ts";
import type { LoadedShot } from "../../shot/load.ts";
import type { Crowd } from "../../shot/schema/crowds.ts";
import { MARK_KEYS } from "../../shot/schema/placing.ts";
import type { DirectedAgent } from "../agent.ts";
import { findCollisions, walks } from "../collisions/collisions.ts";
import { canStep } from "../simulation/steering/standing/standers.ts";

/** Two people whose centres are nearer than this are seen to stand in each other. */
const OVERLAP_METRES = 0.25;

const cellOf = (metres: number): number => Math.floor(metres / OVERLAP_METRES);

/** Warns where a crowd's marks land on scattered people, who keep clear only of the marks of earlier crowds. */
export function checkMarkOverlaps({ shot, errorAt }: LoadedShot, agents: readonly DirectedAgent[]): string[] {
  const names = Object.keys(shot.crowds);
  const isMarked = (name: string): boolean => MARK_KEYS.some((way) => shot.crowds[name].place[way] !== undefined);
  const firstScattered = names.findIndex((name) => !isMarked(name) && Object.keys(shot.crowds[name].place).length > 0);
  const late = new Set(firstScattered < 0 ? [] : names.slice(firstScattered).filter(isMarked));
  if (late.size === 0) return [];
  const placed = agents.filter(({ present }) => (present?.[0] ?? null) === null);
  const marks = new Map<string, DirectedAgent[]>();
  for (const agent of placed.filter(({ id }) => late.has(crowdOf(id)))) {
    const cell = `${cellOf(agent.start.x)} ${cellOf(agent.start.z)}`;
    marks.set(cell, [...(marks.get(cell) ?? []), agent]);
  }
  const clashes = new Map<string, [marked: string, scattered: string][]>();
  for (const { id, start } of placed.filter((agent) => !isMarked(crowdOf(agent.id))))
    for (let cell = 0; cell < 9; cell++)
      for (const mark of marks.get(
        `${cellOf(start.x) + (cell % 3) - 1} ${cellOf(start.z) + Math.floor(cell / 3) - 1}`,
      ) ?? []) {
        const crowd = crowdOf(mark.id);
        const near = Math.hypot(mark.start.x - start.x, mark.start.z - start.z) < OVERLAP_METRES;
        const sameFloor = Math.abs((mark.start.y ?? 0) - (start.y ?? 0)) < STOREY_METRES;
        if (!near || !sameFloor || names.indexOf(crowd) < names.indexOf(crowdOf(id))) continue;
        if (!clashes.has(crowd)) clashes.set(crowd, []);
        clashes.get(crowd)?.push([mark.id, id]);
      }
  return [...clashes].map(
    ([crowd, [[marked, scattered], ...more]]) =>
      errorAt(
        ["crowds", crowd],
        `${marked} is placed inside ${scattered}${more.length > 0 ? `, one of ${counted(more.length + 1, "such pair")}` : ""}.`,
        `List "${crowd}" before "${crowdOf(scattered)}", which will then keep clear of it.`,
      ).message,
  );
}

/**
 * Warns of people who stand in each other and will stay so, because neither can step or because an edit has put one
 * there. `edited` has the IDs of those whom edits move.
 */
export function checkHeldOverlaps(
  { shot, errorAt }: LoadedShot,
  agents: readonly DirectedAgent[],
  edited: ReadonlySet<string>,
): string[] {
  const crowdFor = ({ id }: DirectedAgent): Crowd => shot.crowds[crowdOf(id)];
  const standers = agents.filter(
    (agent) => !walks(agent) && !agent.program.seat && !agent.present && crowdFor(agent).mend !== false,
  );
  const isHeld = (agent: DirectedAgent): boolean => !canStep(agent, crowdFor(agent));
  if (!standers.some((agent) => edited.has(agent.id) || isHeld(agent))) return [];
  const byId = new Map(standers.map((agent) => [agent.id, agent]));
  const clashes = findCollisions(standers, [0, 0]).filter(
    ({ a, b, distance }) =>
      distance < OVERLAP_METRES &&
      (edited.has(a) || edited.has(b) || [a, b].every((id) => isHeld(byId.get(id) as DirectedAgent))),
  );
  if (clashes.length === 0) return [];
  const [{ a, b }] = clashes;
  const byEdit = edited.has(a) || edited.has(b);
  return [
    errorAt(
      byEdit ? ["edits"] : ["crowds", crowdOf(a)],
      `${a} and ${b} stand inside each other${clashes.length > 1 ? `, one of ${counted(clashes.length, "such pair")}` : ""}, ${byEdit ? "where an edit has put them" : "and their clips keep them from stepping apart"}.`,
      `Move them apart, or give the crowd \`mend: false\` if that is meant${byEdit ? "" : ", or `mend: 0.3` if your own clip is a standing one"}.`,
    ).message,
  ];
}
