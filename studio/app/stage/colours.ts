import { shot } from "../shell/document.ts";

const CROWD_COLOURS = ["#58b6f0", "#f2776b", "#7fd48a", "#c795f5", "#f2d05c", "#54d6c8", "#f590c4", "#a9b0ff"];

/** The style sheet's own. */
export const ACCENT = "#f0a94b";
export const DANGER = "#f08a7e";

export function colourOfCrowd(name: string): string {
  const names = Object.keys(shot.value.crowds);
  return CROWD_COLOURS[(names.includes(name) ? names.indexOf(name) : names.length) % CROWD_COLOURS.length];
}
