import type { Source } from "./source.ts";

/** The shot's file and its look's, by path. */
export type Sources = ReadonlyMap<string, Source>;

interface Step {
  readonly label: string;
  sources: Sources;
  gesture?: string;
}

const MOST_STEPS = 500;

/** Whole versions, so that undoing gives back every byte. */
export class History {
  private readonly steps: Step[];
  private at = 0;

  constructor(sources: Sources) {
    this.steps = [{ label: "", sources }];
  }

  get sources(): Sources {
    return this.steps[this.at].sources;
  }

  get labels(): { undo?: string; redo?: string } {
    return { undo: this.at > 0 ? this.steps[this.at].label : undefined, redo: this.steps[this.at + 1]?.label };
  }

  /** A step of the same gesture as the last takes its place. */
  add(label: string, sources: Sources, gesture?: string): void {
    if (gesture === undefined || this.steps[this.at].gesture !== gesture) this.at++;
    this.steps.splice(this.at, Infinity, { label, sources, gesture });
    if (this.at > MOST_STEPS) this.at -= this.steps.splice(0, 1).length;
  }

  /** Gives that version to every step that has none of its file. */
  backfill(source: Source): void {
    for (const step of this.steps)
      if (!step.sources.has(source.file)) step.sources = new Map(step.sources).set(source.file, source);
  }

  /** False if there is no step that way. */
  move(by: 1 | -1): boolean {
    if (!this.steps[this.at + by]) return false;
    this.at += by;
    this.steps[this.at].gesture = undefined;
    return true;
  }
}
