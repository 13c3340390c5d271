// Every place where one part of a shot names another, and what becomes of it when the other is renamed or deleted.
import { InputError } from "../../../../src/core/errors.ts";
import { isMapping, type Mapping } from "../../../../src/core/mapping.ts";
import { faceKeys } from "../../../../src/shot/schema/faces.ts";
import { playback } from "../../../../src/shot/schema/motion.ts";
import { listOf } from "../../../../src/shot/schema/values.ts";
import { hasAny, inChoice, inEach, inKeys, inValues, type Rewriter, without } from "./walk.ts";

/** A copy is what an edit's `duplicate` adds to IDs, and an attribute is what a trigger sets. */
export type NameKind = "crowd" | "clip" | "character" | "path" | "part" | "attribute" | "copy";

/** The name that a thing has now, or none if it has gone. */
export type RenameLookup = (kind: NameKind, name: string) => string | undefined;

const FACE_KEYS = Object.keys(faceKeys);
const PLAYBACK_KEYS = Object.keys(playback.shape);
const TRIGGER_EFFECTS = ["play", "move", "look", "set", ...FACE_KEYS];
const TIMED_EDITS = ["hide", "play", "look", ...FACE_KEYS];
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
  return inKeys({ follow: rewrite, flee: inIds(rename), queue: inKeys({ path }, dropIfAnyLost) }, dropIfAnyLost);
}

function inPlacing(rename: RenameLookup, crowd: string): Rewriter {
  const along: Rewriter = (name) => {
    const path = typeof name === "string" ? rename("path", name) : name;
    if (path !== undefined) return path;
    throw new InputError(undefined, `The crowd "${crowd}" is placed along the path "${name}".`, "Delete that first.");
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
  const clipKeys = PLAYBACK_KEYS.filter((key) => key !== "until" && key !== "fade");
  return lost.includes("play") ? without(rest, clipKeys) : rest;
}

/** A crowd with no goal left never arrives, and so never does what it would have done then. */
function withoutArrivals(crowd: Mapping): Mapping {
  const triggers = listOf(crowd.triggers).filter(isMapping);
  if (crowd.move !== undefined || triggers.some(({ move }) => move !== undefined)) return crowd;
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

function inCrowd(rename: RenameLookup, name: string): Rewriter {
  const ids = inIds(rename);
  const play = inChoice((clip) => rename("clip", clip));
  const when = inKeys({ near: ids, has: inChoice((attribute) => rename("attribute", attribute)) }, dropIfAnyLost);
  const trigger = inKeys({ when, play, look: ids, move: inMove(rename) }, (rest, lost) =>
    tidyCue(rest, lost, TRIGGER_EFFECTS),
  );
  const rewrite = inKeys({
    place: inPlacing(rename, name),
    cast: inChoice((character) => rename("character", character)),
    play,
    motion: (motion) => inMotion(motion, rename),
    move: inMove(rename),
    mend: inKeys({ lock: ids }),
    timeline: inEach(inKeys({ play }, (rest, lost) => tidyCue(rest, lost, FACE_KEYS))),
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
      cast: inChoice((name) => rename("character", name)),
      play: inChoice((name) => rename("clip", name)),
      wear: inKeys(parts, (rest) => (Object.keys(rest).length > 0 ? rest : undefined)),
    },
    tidyEdit,
  );
  return inKeys({
    everyone: inKeys(parts),
    characters: inValues(() => inKeys(parts)),
    crowds: inValues((name) => inCrowd(rename, name)),
    edits: inEach(edit),
    look: inKeys({ materials: inEach(inKeys({ crowd: crowds }, dropIfAnyLost)) }),
    output: inKeys({ layers: inValues(() => crowds) }),
  })(shot);
}
