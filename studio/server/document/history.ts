import type { Lineage } from "./frozen-paths.ts";
import type { Source } from "./source.ts";

/** The shot's file, its look's and those that it includes, by path. */
export type Sources = ReadonlyMap<string, Source>;

export const withSource = (sources: Sources, source: Source): Sources => new Map(sources).set(source.file, source);

export interface Version {
  readonly sources: Sources;
  /** For each file, the latest version written by another program that this version includes. */
  readonly taken: Sources;
  readonly lineage: Lineage;
}

interface Step extends Version {
  readonly label: string;
  readonly gesture?: string;
}

const MAX_STEPS = 500;

/** The undo history. Each step holds whole files, so that undoing gives back every byte. */
export class History {
  private steps: Step[];
  private at = 0;

  constructor(sources: Sources) {
    this.steps = [{ label: "", sources, taken: new Map(), lineage: new Map() }];
  }

  get current(): Version {
    return this.steps[this.at];
  }

  get labels(): { undo?: string; redo?: string } {
    return { undo: this.at > 0 ? this.steps[this.at].label : undefined, redo: this.steps[this.at + 1]?.label };
  }

  /** A step of the same gesture as the last takes its place. */
  add(label: string, changes: Partial<Version>, gesture?: string): void {
    const step = { ...this.current, ...changes, label, gesture };
    if (gesture === undefined || this.steps[this.at].gesture !== gesture) this.at++;
    this.steps.splice(this.at, Infinity, step);
    if (this.at > MAX_STEPS) this.at -= this.steps.splice(0, 1).length;
  }

  /** Keeps the current step from being replaced by another of that gesture. */
  seal(gesture: string | undefined): void {
    if (this.steps[this.at].gesture === gesture) this.steps[this.at] = { ...this.steps[this.at], gesture: undefined };
  }

  /** Changes every step, past and undone. */
  rewrite(change: (version: Version) => Partial<Version>): void {
    this.steps = this.steps.map((step) => ({ ...step, ...change(step) }));
  }

  /** False if there is no step that way. */
  move(by: 1 | -1): boolean {
    if (!this.steps[this.at + by]) return false;
    this.at += by;
    this.seal(this.steps[this.at].gesture);
    return true;
  }

  /** Gives a function that puts the history back as it is now. */
  checkpoint(): () => void {
    const steps = [...this.steps];
    const { at } = this;
    return () => {
      this.steps = steps;
      this.at = at;
    };
  }
}
