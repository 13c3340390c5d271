// How many browsers a machine can keep busy, and hold.
import { availableParallelism, totalmem } from "node:os";
import { InputError } from "../../core/errors.ts";
import type { FramePlan } from "../plan/planner.ts";

/** A page has one thread, which keeps about two more busy in WebGL and in Node. */
const CORES_A_BROWSER = 3;
/** One thread of Node plans for them all, and can feed no more. */
const MAX_BROWSERS = 8;
/** Rounded up from what the benchmark measures. */
const BYTES = { browser: 1e9, agent: 20e3, pixel: 300, summedPixel: 400 };

export function browsersFor(cores: number = availableParallelism()): number {
  const asked = process.env.CROWDFARM_BROWSERS;
  if (!asked) return Math.max(1, Math.min(MAX_BROWSERS, Math.floor(cores / CORES_A_BROWSER)));
  if (/^[1-9]\d?$/.test(asked)) return Number(asked);
  throw new InputError(undefined, `CROWDFARM_BROWSERS is "${asked}".`, "Give a number from 1 to 99.");
}

/** How many browsers can draw that plan in half of the memory that the machine, or its container, allows. */
export function browsersThatFit({ agents, setup: { slices, display, midFrame } }: FramePlan): number {
  const pixel = slices.length === 1 && display ? BYTES.pixel : BYTES.summedPixel;
  const each = BYTES.browser + BYTES.agent * agents.length + pixel * midFrame.view.width * midFrame.view.height;
  return Math.max(
    1,
    Math.floor(Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY) / 2 / each),
  );
}
