// Every place where one part of a shot names another, and what becomes of it when the other is renamed or deleted.
import { InputError } from "../../../../src/core/errors.ts";
import { isMapping, type Mapping } from "../../../../src/core/mapping.ts";
import { faceKeys } from "../../../../src/shot/schema/faces.ts";
import { playback } from "../../../../src/shot/schema/motion.ts";
import { listOf } from "../../../../src/shot/schema/values.ts";
import { hasAny, inChoice, inEach, inKeys, inValues, type Rewriter, without } from "./walk.ts";

/** A copy is what an edit's `duplicate` adds to IDs, and an attribute is a state or what is `set`. */
export type NameKind = "crowd" | "clip" | "character" | "path" | "part" | "attribute" | "copy";

/** The name that a thing has now, or none if it has gone. */
export type RenameLookup = (kind: NameKind, name: string) => string | undefined;

const FACE_KEYS = Object.keys(faceKeys);
const CLIP_KEYS = Object.keys(playback.shape).filter((key) => key !== "until" && key !== "fade");
const TRIGGER_EFFECTS = ["play", "move", "look", "set", "then", ...FACE_KEYS];
const TIMED_EDITS = ["hide", "state", "play", "look", ...FACE_KEYS];
const EDIT_QUALIFIERS = ["agents", "except", "region", "about", "mask", "fade", "frame", "until"];

const dropIfAnyLost = (): undefined => undefined;

/** An ID or a pattern, or several with commas. Text with no slash names a path or a node of the set. */
function inIds(rename: RenameLookup): Rewriter {
  const rewritten = (id: string): string | undefined => {
    const [, lead, crowd, token] = /^(\s*)([^/]+)\/(.*)$/s.exec(id) ?? [];
    if (crowd === undefined) return id;
    const name = rename("crowd", crowd);
    const copies = token.trim().split("+").slice(1);
    return name !== undefined && copies.every((copy) => rename("copy", copy)) ? `${lead}${name}/${token}` : undefined;
  };
  return inEach((text) => {
    if (typeof text !== "string" || !text.includes("/")) return text;
    const kept = text.split(",").flatMap((id) => rewritten(id) ?? []);
    return kept.length > 0 ? kept.join(",") : undefined;
  });
}

/** A `move` whose goal has been deleted is removed, so that the crowd stands. */
function inMove(rename: RenameLookup): Rewriter {
  const path = inChoice((name) => rename("path", name));
  const rewrite: Rewriter = (goal) => (String(goal).includes("/") ? inIds(rename) : path)(goal);
  return inKeys(
    {
      follow: rewrite,
      press: (goal) => (typeof goal === "string" ? path(goal) : goal),
      flee: inIds(rename),
      queue: inKeys({ path }, dropIfAnyLost),
    },
    dropIfAnyLost,
  );
}

function inPlacing(rename: RenameLookup, owner: string): Rewriter {
  const along: Rewriter = (name) => {
    const path = typeof name === "string" ? rename("path", name) : name;
    if (path !== undefined) return path;
    throw new InputError(undefined, `${owner} is placed along the path "${name}".`, "Delete that first.");
  };
  const choices = {
    cast: inChoice((name) => rename("character", name)),
    play: inChoice((name) => rename("clip", name)),
  };
  // With nothing left to paint, a stroke would start to add people.
  const stroke = inKeys(choices, (rest) => (hasAny(rest, ["density", "cast", "play", "face"]) ? rest : undefined));
  return inKeys({
    path: along,
    rows: inKeys({ along }),
    tiers: inKeys({ along }),
    paint: (strokes) => inEach(stroke)(strokes) ?? [],
    points: inEach(inKeys(choices)),
  });
}

/** An entry of a timeline or a trigger, less the keys that only said how to play its clip. */
function tidyCue(rest: Mapping, lost: readonly string[], effects: readonly string[]): Mapping | undefined {
  if (lost.includes("when") || !hasAny(rest, effects)) return undefined;
  return lost.includes("play") ? without(rest, CLIP_KEYS) : rest;
}

/** A crowd with no goal left never arrives, and so never does what it would have done then. */
function withoutArrivals(crowd: Mapping): Mapping {
  const triggers = listOf(crowd.triggers).filter(isMapping);
  if ((crowd.move ?? crowd.states) !== undefined || triggers.some(({ move }) => move !== undefined)) return crowd;
  const onArrival = inKeys({ when: inKeys({ arrive: () => undefined }, dropIfAnyLost) }, dropIfAnyLost);
  return inKeys({ triggers: inEach(onArrival) })(crowd) as Mapping;
}

/** A list under `motion` may name clips. Any other entry is a file's name, which no renaming knows. */
function inMotion(motion: unknown, rename: RenameLookup): unknown {
  const given = listOf(motion);
  const entries = given.flatMap((entry) => (typeof entry === "string" ? (rename("clip", entry) ?? []) : entry));
  if (entries.length === given.length && entries.every((entry, index) => entry === given[index])) return motion;
  return entries.length === 0 ? undefined : Array.isArray(motion) ? entries : entries[0];
}

/** A condition that has lost any part is lost whole, since the rest would mean something else. */
function inCondition(rename: RenameLookup): Rewriter {
  const inner: Rewriter = (condition) => inCondition(rename)(condition);
  const several: Rewriter = (given) => {
    const kept = inEach(inner)(given);
    return listOf(kept).length === listOf(given).length ? kept : undefined;
  };
  const ids = inIds(rename);
  const has = inChoice((attribute) => rename("attribute", attribute));
  return inKeys({ near: ids, see: ids, has, all: several, any: several, not: inner }, dropIfAnyLost);
}

function inStations(rename: RenameLookup, name: string): Rewriter {
  const clip = inChoice((each) => rename("clip", each));
  const own = inKeys({ play: clip, enter: clip, leave: clip, queue: inChoice((path) => rename("path", path)) });
  return (stations) => own(inPlacing(rename, `The set of stations "${name}"`)(stations));
}

function inCrowd(rename: RenameLookup, name: string): Rewriter {
  const ids = inIds(rename);
  const play = inChoice((clip) => rename("clip", clip));
  const when = inCondition(rename);
  const transitions = inEach(inKeys({ when }, dropIfAnyLost));
  const state = inKeys({ play, look: ids, meet: ids, move: inMove(rename), transitions }, (rest, lost) =>
    without(rest, [...(lost.includes("play") ? CLIP_KEYS : []), ...(lost.includes("meet") ? ["group"] : [])]),
  );
  const trigger = inKeys({ when, play, look: ids, move: inMove(rename) }, (rest, lost) =>
    tidyCue(rest, lost, TRIGGER_EFFECTS),
  );
  const rewrite = inKeys({
    place: inPlacing(rename, `The crowd "${name}"`),
    cast: inChoice((character) => rename("character", character)),
    play,
    motion: (motion) => inMotion(motion, rename),
    move: inMove(rename),
    mend: inKeys({ lock: ids }),
    timeline: inEach(inKeys({ play }, (rest, lost) => tidyCue(rest, lost, FACE_KEYS))),
    states: inValues(() => state),
    triggers: inEach(trigger),
    filters: inEach(inKeys({ look: ids }, dropIfAnyLost)),
  });
  return (crowd) => {
    const rewritten = rewrite(crowd);
    return rewritten !== crowd && isMapping(rewritten) ? withoutArrivals(rewritten) : crowd;
  };
}

function tidyEdit(rest: Mapping, lost: readonly string[]): Mapping | undefined {
  if (lost.includes("agents") || Object.keys(without(rest, EDIT_QUALIFIERS)).length === 0) return undefined;
  return without(rest, [
    ...(hasAny(rest, ["play"]) ? [] : ["mask"]),
    ...(hasAny(rest, ["play", "expression"]) ? [] : ["fade"]),
    ...(hasAny(rest, TIMED_EDITS) ? [] : ["frame", "until"]),
  ]);
}

/**
 * The written shot, with each name passed through `rename`. A shared look serves other shots too, and is left alone.
 */
export function rewriteReferences(shot: unknown, rename: RenameLookup, zones: readonly string[]): unknown {
  const crowds = inChoice((name) => rename("crowd", name));
  const parts = Object.fromEntries(zones.map((zone) => [zone, inChoice((name) => rename("part", name))]));
  const edit = inKeys(
    {
      agents: inIds(rename),
      except: inIds(rename),
      look: inIds(rename),
      state: inChoice((name) => rename("attribute", name)),
      cast: inChoice((name) => rename("character", name)),
      play: inChoice((name) => rename("clip", name)),
      wear: inKeys(parts, (rest) => (Object.keys(rest).length > 0 ? rest : undefined)),
    },
    tidyEdit,
  );
  return inKeys({
    everyone: inKeys(parts),
    characters: inValues(() => inKeys(parts)),
    clips: inValues(() => inKeys({ partner: inChoice((name) => rename("clip", name)) })),
    stations: inValues((name) => inStations(rename, name)),
    crowds: inValues((name) => inCrowd(rename, name)),
    edits: inEach(edit),
    look: inKeys({ materials: inEach(inKeys({ crowd: crowds }, dropIfAnyLost)) }),
    output: inKeys({ layers: inValues(() => crowds) }),
  })(shot);
}
