// What some agents did, and what caused each change.
import { SAMPLES_A_SECOND } from "../../animate/curves.ts";
import { InputError } from "../../core/errors.ts";
import { idMatcher } from "../../core/id-patterns.ts";
import { secondsAt } from "../../core/time.ts";
import { type StoryEvent, storyOf } from "../../direct/behaviour/story.ts";
import type { LoadedShot } from "../../shot/load.ts";
import type { Listeners } from "../api.ts";
import { prepareAndWarn } from "../job/for-command.ts";
import { framesOfJob } from "../job/job.ts";
import { finishTrajectories } from "../stages/4-edit.ts";

export interface WhyOptions extends Pick<Listeners, "onWarning"> {
  /** IDs, in which a star matches anything. */
  readonly agents: readonly string[];
  /** In place of the shot's cut. The story runs from the origin to its last frame. */
  readonly frames?: string;
}

export async function explainAgents(
  loaded: LoadedShot,
  options: WhyOptions,
): Promise<{ id: string; events: StoryEvent[] }[]> {
  const { shot, errorAt } = loaded;
  const { job } = await prepareAndWarn(loaded, { frames: options.frames, onWarning: options.onWarning, movie: false });
  const last = framesOfJob(job).at(-1) as number;
  const sample = Math.ceil(secondsAt(shot, last) * SAMPLES_A_SECOND);
  const { plans } = await finishTrajectories(job.direct, [Math.min(0, sample), sample], errorAt);
  const ids = plans.map(({ agent }) => agent.id);
  const unknown = options.agents.find((pattern) => !ids.some(idMatcher([pattern])));
  if (unknown !== undefined)
    throw new InputError(
      undefined,
      `No agent matches "${unknown}".`,
      "Write IDs as CROWD/TOKEN, or CROWD/*. For an edit's copy, name its original.",
    );
  const matches = idMatcher(options.agents);
  return plans
    .filter(({ agent }) => matches(agent.id))
    .map((plan) => ({ id: plan.agent.id, events: storyOf(plan, shot, last) }));
}
