import type { Choices, Staleness, Survey } from "../../rendering.ts";
import type { Studio } from "../studio.ts";
import { startErrand, type Underway } from "./errand.ts";
import { choices } from "./jobs.ts";

const BEGUN: Survey = { isDone: false, tilesEach: 0, stale: {}, reasons: [], warnings: [] };

/** Works out what a render would draw, when the app asks. A new question ends the last. */
export function addSurveyRoutes(studio: Studio): { onDrawn(frame: number): void } {
  let [survey, frames] = [BEGUN, new Map<number, Staleness>()];
  let underway: Underway | undefined;

  function update(changes: Partial<Survey>): void {
    const stale = Object.fromEntries([...frames].map(([frame, { tiles }]) => [frame, tiles]));
    survey = { ...survey, ...changes, stale };
    studio.push("survey", survey);
  }

  function stop(): Promise<unknown> | undefined {
    const stopping = underway?.stop(0);
    underway = undefined;
    return stopping;
  }

  /** Answers once it is done, or overtaken. */
  async function start(asked: Choices): Promise<Survey> {
    stop();
    frames = new Map();
    update({ ...BEGUN, replaces: undefined, fault: undefined });
    const own: Underway = startErrand(studio, "survey", { ...asked, movie: !asked.frames }, (news) => {
      if (underway !== own) return;
      for (const each of news.frames ?? []) frames.set(each.frame, each);
      const warnings = [...survey.warnings, ...(news.warning ? [news.warning] : [])];
      update({ ...news.survey, warnings, ...(news.fault && { fault: news.fault, isDone: true }) });
    });
    underway = own;
    const crash = await own.ended;
    if (crash && underway === own) update({ fault: { problem: crash, remedy: "" }, isDone: true });
    return survey;
  }

  studio.post("render/survey", choices, (asked, { signal }) => {
    const [answer, own] = [start(asked), underway];
    signal.addEventListener("abort", () => underway === own && stop());
    return answer;
  });
  studio.get("render/stale/", ({ rest }) => frames.get(Number(rest)));
  studio.onClose(stop);
  return {
    onDrawn(frame) {
      if (!frames.get(frame)?.tiles) return;
      frames.set(frame, { frame, tiles: 0, rectangles: [], causes: [] });
      update({});
    },
  };
}
