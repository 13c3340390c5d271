import type { Walker } from "../simulation/goals/goal.ts";
import type { Doing } from "../simulation/goals/lining-up.ts";

/** A stay at a station, or a meeting. It steers its agent in place of a goal, from its beginning to its end. */
export abstract class Engagement {
  isInPlace = false;
  /** Once this is set, it ends as soon as the agent can get away. */
  isLeaving = false;
  private steps: Doing<void> | undefined;

  constructor(protected readonly walker: Walker) {}

  protected abstract run(): Doing<void>;

  /** Lets go of all that it holds. This comes last, and at once if the agent leaves the shot. */
  close(): void {
    this.steps?.return();
  }

  /** Takes one tick's turn, and says whether it goes on. */
  act(): boolean {
    this.steps ??= this.run();
    return !this.steps.next().done;
  }
}
