// What the server and the app say to each other about the shot.
import type { Place } from "../src/core/errors.ts";
import type { KeyPath } from "../src/shot/explain.ts";
import type { Shot } from "../src/shot/shot.ts";

/**
 * One change to the shot. `set` and `append` make the maps and the list that their path lacks, and `delete` of what is
 * not there does nothing. A path into `look` reaches the look's own file, where it has one.
 */
export type Patch =
  | { readonly op: "set" | "append"; readonly path: KeyPath; readonly value: unknown }
  | { readonly op: "delete"; readonly path: KeyPath };

/** An error, as it is shown. */
export interface Fault {
  readonly problem: string;
  readonly remedy: string;
  readonly place?: Place;
  /** The line at that place. */
  readonly excerpt?: string;
}

export interface DocumentState {
  /** Rises with every state. */
  readonly serial: number;
  /** Rises whenever the shot, or a file that it names, changes. */
  readonly revision: number;
  readonly file: string;
  readonly lookFile?: string;
  /** The last good shot, with its defaults. If there has been none, an empty one. */
  readonly shot: Shot;
  /** The same as it is written, with the look in place even if that has a file of its own. */
  readonly written: Readonly<Record<string, unknown>>;
  /** Why the files as they stand do not load. */
  readonly fault?: Fault;
  readonly unsaved: boolean;
  /** The files that have changed both here and on disk. */
  readonly conflicts: readonly string[];
  /** The labels of the steps that would be undone and redone. */
  readonly undo?: string;
  readonly redo?: string;
}
