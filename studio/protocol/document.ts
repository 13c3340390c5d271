// What the server and the app say to each other about the shot.
import type { Place } from "../../src/core/errors.ts";
import type { KeyPath } from "../../src/shot/explain.ts";
import type { Shot } from "../../src/shot/shot.ts";

/**
 * One change to the shot. `set` and `append` make the maps and the list that their path lacks, and `delete` of what is
 * not there does nothing. `rename` gives a key another name, in the same place. A path below `look` reaches the look's
 * own file, where it has one. Whatever names a thing that is renamed or deleted follows it, with no patch of its own.
 */
export type Patch =
  | { readonly op: "set" | "append"; readonly path: KeyPath; readonly value: unknown }
  | { readonly op: "rename"; readonly path: KeyPath; readonly value: string }
  | { readonly op: "delete"; readonly path: KeyPath };

/** An error, as it is shown. */
export interface Fault {
  readonly problem: string;
  readonly remedy: string;
  readonly place?: Place;
  /** The line at that place. */
  readonly excerpt?: string;
}

/** A file that has changed both here and on disk. */
export interface Conflict {
  readonly file: string;
  /** The two sides changed different values, and the shot loads with both changes. */
  readonly mergeable: boolean;
}

/** Edits that an earlier studio left unsaved. */
export interface RecoveryOffer {
  readonly id: string;
  /** The names of the file that keeps them, and of those that they change. */
  readonly name: string;
  readonly files: readonly string[];
  /** When the last was made, in milliseconds since 1970. */
  readonly time: number;
}

/** A value that the shot writes itself, over the files that it includes. */
export interface Override {
  readonly path: KeyPath;
  /** The included file that would hold it if it were shared. */
  readonly file: string;
  /** The included files have a value of their own there. */
  readonly replaces: boolean;
}

export interface ValueSource {
  readonly key: string;
  /** The start of it, as JSON. */
  readonly value: string;
  readonly place: Place;
  readonly override?: Override;
}

/** The shots of the folder that the studio has opened, by their files' names. */
export interface FolderShots {
  readonly files: readonly string[];
  readonly current: string;
}

export const CONFLICT_SIDES = ["mine", "disk", "both"] as const;
export type ConflictSide = (typeof CONFLICT_SIDES)[number];

export interface DocumentState {
  /** Rises with every state. */
  readonly serial: number;
  /** Rises whenever the shot, or a file that it names, changes. */
  readonly revision: number;
  readonly file: string;
  readonly lookFile?: string;
  /** The files that the shot includes, from the lowest. */
  readonly included: readonly string[];
  /** What the last change set for this shot, and the user may want in a shared file instead. */
  readonly question: readonly Override[];
  /** The last good shot, with its defaults. If there has been none, an empty one. */
  readonly shot: Shot;
  /** The same as it is written, merged with what it includes, and with the look in place even if that has a file of its own. */
  readonly written: Readonly<Record<string, unknown>>;
  /** Why the files as they stand do not load. */
  readonly fault?: Fault;
  readonly unsaved: boolean;
  readonly conflicts: readonly Conflict[];
  /** The latest first. */
  readonly offers: readonly RecoveryOffer[];
  /** The names of crowds that have gone, and that edits or frozen paths still have. */
  readonly reserved: readonly string[];
  /** A notice of anything else that the last change did, such as keeping a copy. */
  readonly notice?: string;
  /** The labels of the steps that would be undone and redone. */
  readonly undo?: string;
  readonly redo?: string;
}
