// Applies patches to a shot so that whatever names a thing follows its renaming, and goes when it is deleted.
import { BUILT_IN } from "../../../../src/animate/library/built-in.ts";
import { ZONES } from "../../../../src/character/catalogue.ts";
import { isMapping, type Mapping } from "../../../../src/core/mapping.ts";
import { listOf } from "../../../../src/shot/schema/values.ts";
import type { Patch } from "../../../protocol/document.ts";
import type { Source } from "../source.ts";
import { type NameKind, type RenameLookup, rewriteReferences } from "./rules.ts";

const SECTIONS = { crowds: "crowd", clips: "clip", characters: "character", paths: "path", parts: "part" } as const;
const PART_KEYS = ["head", ...ZONES];

/** For each kind, the names that have changed, with what they are now. */
type Renames = Map<NameKind, Map<string, string | undefined>>;

export interface PatchResult {
  readonly source: Source;
  /** Each crowd that has been made, renamed or deleted, with the name that it had. A new or deleted one had none. */
  readonly crowds: ReadonlyMap<string, string | undefined>;
  /** The deleted things that took something else with them. */
  readonly missed: readonly string[];
}

const mappingOf = (data: unknown): Mapping => (isMapping(data) ? data : {});

function namesIn(data: unknown): Record<NameKind, string[]> {
  const { crowds, clips, characters, paths, parts, edits } = mappingOf(data);
  const triggers = Object.values(mappingOf(crowds)).flatMap((crowd) => listOf(mappingOf(crowd).triggers));
  const states = Object.values(mappingOf(crowds)).flatMap((crowd) =>
    Object.entries(mappingOf(mappingOf(crowd).states)),
  );
  const actions = [...triggers, ...states.map(([, state]) => state)];
  const copies = listOf(edits).flatMap((edit) => mappingOf(edit).duplicate ?? []);
  return {
    crowd: Object.keys(mappingOf(crowds)),
    clip: Object.keys(mappingOf(clips)),
    character: Object.keys(mappingOf(characters)),
    path: Object.keys(mappingOf(paths)),
    part: Object.keys(mappingOf(parts)),
    attribute: [
      ...actions.flatMap((action) => listOf(mappingOf(action).set)).map(String),
      ...states.map(([name]) => name),
    ],
    copy: copies.map((copy) => (copy === true ? "copy" : String(copy))),
  };
}

function renamesBetween(before: unknown, after: unknown, patches: readonly Patch[]): Renames {
  const was = namesIn(before);
  const is = namesIn(after);
  const renames: Renames = new Map();
  for (const kind of Object.keys(was) as NameKind[]) {
    const names = new Map(was[kind].map((name) => [name, name]));
    for (const patch of patches)
      if (patch.op === "rename" && patch.path.length === 2 && SECTIONS[patch.path[0] as keyof typeof SECTIONS] === kind)
        for (const [old, name] of names) if (name === patch.path[1]) names.set(old, patch.value);
    const present = new Set([...is[kind], ...(kind === "clip" ? BUILT_IN.keys() : [])]);
    const outcomes = [...names].map(([old, name]) => [old, present.has(name) ? name : undefined] as const);
    renames.set(kind, new Map(outcomes.filter(([old, name]) => old !== name)));
  }
  return renames;
}

/** The crowds that a shot names and does not have. */
export function absentCrowdsIn(data: unknown): Set<string> {
  const present = namesIn(data).crowd;
  const absent = new Set<string>();
  const note: RenameLookup = (kind, name) => {
    if (kind === "crowd" && !name.includes("*") && !present.includes(name)) absent.add(name);
    return name;
  };
  rewriteReferences(data, note, []);
  return absent;
}

/** A crowd that takes the name of one that has gone must not inherit what was said of that one. */
function detachReferences(shot: Source, names: readonly string[]): Source {
  const rename: RenameLookup = (kind, name) => (kind === "crowd" && names.includes(name) ? deletedName(name) : name);
  return shot.withData(rewriteReferences(shot.yaml.data, rename, []));
}

const deletedName = (name: string): string => `${name} (deleted)`;

export function patchWithReferences(shot: Source, patches: readonly Patch[]): PatchResult {
  const before = shot.yaml.data;
  let source = shot.withPatches(patches);
  const had = namesIn(before).crowd;
  const added = namesIn(source.yaml.data).crowd.filter((name) => !had.includes(name));
  const reused = added.length > 0 ? [...absentCrowdsIn(before)].filter((name) => added.includes(name)) : [];
  if (reused.length > 0) source = detachReferences(shot, reused).withPatches(patches);

  let data = source.yaml.data;
  let renames = renamesBetween(before, data, patches);
  const crowds = new Map<string, string | undefined>();
  const crowdRenames = [...(renames.get("crowd") ?? [])];
  for (const name of [...added, ...crowdRenames.map(([old]) => old)]) crowds.set(name, undefined);
  for (const [old, name] of crowdRenames) if (name !== undefined) crowds.set(name, old);
  for (const name of reused) renames.get("crowd")?.set(deletedName(name), undefined);
  // An attribute that vanishes without a delete is probably a typing slip. The check refuses it, and the triggers that
  // wait for it are kept.
  if (!patches.some(({ op }) => op === "delete")) renames.delete("attribute");

  const missed = new Set<string>();
  const rename: RenameLookup = (kind, name) => {
    const changes = renames.get(kind);
    if (!changes?.has(name)) return name;
    if (changes.get(name) === undefined) missed.add(reused.find((each) => deletedName(each) === name) ?? name);
    return changes.get(name);
  };
  // A trigger or an edit that goes may itself have been the source of an attribute or of copies.
  while ([...renames.values()].some((changes) => changes.size > 0)) {
    const followed = rewriteReferences(data, rename, PART_KEYS);
    renames = renamesBetween(data, followed, []);
    data = followed;
  }
  return { source: source.withData(data), crowds, missed: [...missed] };
}
