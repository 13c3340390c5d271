import type { Output } from "../../rendering.ts";
import type { Studio } from "../studio.ts";
import { addJobRoutes } from "./jobs.ts";
import { addOutputRoutes, listOutput } from "./output.ts";
import { addSurveyRoutes } from "./survey.ts";

const POLL_MILLISECONDS = 2000;

export function addRenderRoutes(studio: Studio): void {
  const { onDrawn } = addSurveyRoutes(studio);
  let [last, isLooking, isOwed] = [undefined as Output | undefined, false, false];

  /** The folder is the record of what is done, whoever did it: this studio, the farm or the command line. */
  async function look(): Promise<void> {
    isOwed = true;
    if (isLooking) return;
    for (isLooking = true; isOwed; ) {
      isOwed = false;
      const output = await listOutput(studio);
      for (const [frame, version] of Object.entries(output.versions))
        if (last && version !== last.versions[Number(frame)]) onDrawn(Number(frame));
      studio.push("output", output);
      last = output;
    }
    isLooking = false;
  }

  const poll = setInterval(look, POLL_MILLISECONDS).unref();
  studio.onClose(() => clearInterval(poll));
  addOutputRoutes(studio);
  addJobRoutes(studio, look);
}
