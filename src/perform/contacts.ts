// Turns deeds into contacts, once edits have had their say. Hands are joined only while both partners are there for it.
import { CONTACT_FADE_SECONDS, type Contact } from "../animate/contact/records.ts";
import { shownSeconds } from "../animate/retime.ts";
import { crowdOf, idMatcher } from "../core/id-patterns.ts";
import type { DirectedAgent } from "../direct/agent.ts";
import type { Deed } from "../direct/behaviour/deeds.ts";
import type { Crowd } from "../shot/schema/crowds.ts";
import { weightsOf } from "../shot/schema/values.ts";

type Performer = Pick<DirectedAgent, "id" | "deeds" | "present" | "program">;
type Span = Pick<Deed, "start" | "end">;

/** A paired clip fades in and out by itself, and its contact need only outlast that. */
const PAIR_MARGIN = { before: CONTACT_FADE_SECONDS, after: 2 };

/** The ID of the agent that edits have copied this one from, or else its own. */
export const originalOf = (id: string): string => id.split("+")[0];

/** A copy's partner is the copy that the same edit made of the original's partner. */
function partnerOf(id: string, deed: Deed): string | undefined {
  const partner = deed.kind === "play" || deed.kind === "hands" ? deed.partner : undefined;
  return partner && partner + id.slice(originalOf(id).length);
}

function shareSpans(spans: readonly Span[]): Span | undefined {
  const start = Math.max(...spans.map((span) => span.start ?? Number.NEGATIVE_INFINITY));
  const end = Math.min(...spans.map((span) => span.end ?? Number.POSITIVE_INFINITY));
  if (start >= end) return undefined;
  return { start: Number.isFinite(start) ? start : undefined, end: Number.isFinite(end) ? end : undefined };
}

/** Hands have let go by the time that someone leaves. */
const stayOf = ({ present }: Performer): Span => ({
  start: present?.[0] ?? undefined,
  end: typeof present?.[1] === "number" ? present[1] - CONTACT_FADE_SECONDS : undefined,
});

function contactsOfDeed(deed: Deed, own: Performer, agents: ReadonlyMap<string, Performer>): Contact[] {
  if (deed.kind === "rail")
    return [{ kind: "rail", start: deed.start, end: deed.end, height: deed.height, ahead: deed.ahead }];
  const other = agents.get(partnerOf(own.id, deed) ?? "");
  if (!other) return [];
  const answers = (other.deeds ?? []).filter((each) => each.kind === deed.kind && partnerOf(other.id, each) === own.id);
  return answers.flatMap((answer): Contact[] => {
    const shared = shareSpans([deed, answer]);
    if (!shared) return [];
    const { start, end } = shared;
    const played = {
      start: start === undefined ? start : start - PAIR_MARGIN.before,
      end: end === undefined ? end : end + PAIR_MARGIN.after,
    };
    const span = shareSpans([deed.kind === "play" ? played : shared, stayOf(own), stayOf(other)]);
    if (!span) return [];
    return deed.kind === "hands"
      ? [{ kind: "hands", ...span, partner: other.id, arms: deed.arms }]
      : [{ kind: "pair", ...span, partner: other.id }];
  });
}

/** The agent with only its deeds that touch something, at the times to which edits have moved them. */
function withShownDeeds(agent: Performer): Performer {
  const { retimes = [] } = agent.program.cues[0];
  const shown = (seconds: number | undefined): number | undefined =>
    seconds === undefined ? seconds : retimes.reduce((time, retime) => shownSeconds(retime, time), seconds);
  const touching = agent.deeds?.filter((deed) => deed.kind === "rail" || partnerOf(agent.id, deed));
  return { ...agent, deeds: touching?.map((deed) => ({ ...deed, start: shown(deed.start), end: shown(deed.end) })) };
}

/** Returns the contacts of those who have any, by ID. */
export function findContacts(agents: readonly Performer[]): Map<string, Contact[]> {
  const doers = new Map(agents.flatMap((agent) => (agent.deeds?.length ? [[agent.id, withShownDeeds(agent)]] : [])));
  const contacts = new Map<string, Contact[]>();
  for (const [id, agent] of doers) {
    const own = (agent.deeds ?? []).flatMap((deed) => contactsOfDeed(deed, agent, doers));
    if (own.length > 0) contacts.set(id, own);
  }
  return contacts;
}

/** Tells who may be met for one of those clips. It reads the shot alone, so a longer cut gives the same answer. */
export function mayBePaired(
  crowds: Readonly<Record<string, Crowd>>,
  clips: readonly string[],
): (id: string) => boolean {
  const meetings = Object.entries(crowds).flatMap(([crowd, { states = {} }]) => {
    const played = Object.values(states).flatMap(({ play }) =>
      play === undefined ? [] : Object.keys(weightsOf(play)),
    );
    const met = Object.values(states).flatMap(({ meet }) => meet ?? []);
    return met.length > 0 && played.some((clip) => clips.includes(clip)) ? { crowd, isMet: idMatcher(met) } : [];
  });
  return (id) => meetings.some(({ crowd, isMet }) => crowdOf(id) === crowd || isMet(originalOf(id)));
}
