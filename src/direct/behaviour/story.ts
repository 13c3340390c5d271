// Tells in words what one agent did and why, for the artist.
import { type Clock, nearestFrame } from "../../core/time.ts";
import type { Crowd } from "../../shot/schema/crowds.ts";
import type { AgentPlan } from "../agent-plan.ts";
import type { Deed } from "./deeds.ts";
import type { Visit } from "./visits.ts";

export interface StoryEvent {
  /** Before any edit of time. */
  readonly frame: number;
  readonly kind: "state" | "trigger" | "station" | "partners" | "presence";
  /** For a change of state: the new one. */
  readonly state?: string;
  /** What happened, or for a change of state what caused it. */
  readonly text: string;
}

/** A condition as the shot's file would have it. */
const written = (when: object | undefined): string =>
  JSON.stringify(when ?? {})
    .replace(/"(\w+)":/g, "$1: ")
    .replace(/,/g, ", ");

function causeOf({ cause: { kind, index = 0 } }: Visit, before: string, { states = {}, triggers }: Crowd): string {
  const trigger = triggers.filter(({ then }) => then)[index];
  const causes = {
    opening: "it is the opening state",
    time: `${before} had lasted its time`,
    arrival: `it arrived in ${before}`,
    clip: `the clip of ${before} had played through`,
    partner: `its partner in ${before} left`,
    transition: `transition ${index + 1} of ${before}, when ${written(states[before]?.transitions?.[index]?.when)}`,
    trigger: `trigger ${triggers.indexOf(trigger) + 1}, when ${written(trigger?.when)}`,
    edit: "an edit says so",
    resumed: "a trigger or a clip had taken it over, and has ended",
  };
  return causes[kind];
}

/** The kind of event that a deed is, with the words for its start and its end. */
function wordsFor(deed: Deed): [StoryEvent["kind"], string, string] | undefined {
  if (deed.kind === "claim") return ["station", `claims ${deed.station}`, `frees ${deed.station}`];
  if (deed.kind === "seat") return ["station", deed.start === undefined ? "is seated" : "sits down", "gets up"];
  if (deed.kind === "meet")
    return ["partners", `is with ${deed.others.join(", ")}`, `parts from ${deed.others.join(", ")}`];
  return undefined;
}

/** Everything up to the frame `last`, in order of time. */
export function storyOf({ agent, crowd, firings, history }: AgentPlan, clock: Clock, last: number): StoryEvent[] {
  const [appears, leaves] = agent.present ?? [null, null];
  const events: StoryEvent[] = [];
  const note = (seconds: number | null | undefined, kind: StoryEvent["kind"], text: string, state?: string): void => {
    if (typeof seconds === "number") events.push({ frame: nearestFrame(clock, seconds), kind, state, text });
  };
  note(appears, "presence", "enters the shot");
  for (const { trigger, start, end } of [...firings, ...(history.firings ?? [])]) {
    note(start, "trigger", `trigger ${trigger + 1} fires, when ${written(crowd.triggers[trigger].when)}`);
    note(end, "trigger", `trigger ${trigger + 1} ends`);
  }
  const { visits = [], deeds = [] } = history;
  for (const [index, visit] of visits.entries())
    note(visit.start ?? appears ?? 0, "state", causeOf(visit, visits[index - 1]?.state, crowd), visit.state);
  for (const deed of deeds) {
    const [kind, begins = "", ends = ""] = wordsFor(deed) ?? [];
    if (!kind) continue;
    note(deed.start ?? 0, kind, begins);
    note(deed.end, kind, ends);
  }
  note(leaves, "presence", "leaves the shot");
  return events.filter(({ frame }) => frame <= last).sort((a, b) => a.frame - b.frame);
}
