// Where the fitting room is seen from.
import { effect } from "@preact/signals";
import { DEGREE } from "../../../../src/core/math/scalar.ts";

import { drawn, framing, LINE_UP, view } from "../fitting.ts";

const LENS_MILLIMETRES = 100;
/** The metres that the lesser side of the view spans, for each metre of distance. */
const SPAN = 36 / LENS_MILLIMETRES;
/** Anyone up to this height is seen at one scale, so that a change of height shows. */
const TALL_METRES = 1.9;

/** Shows `span` metres round that height, from a heading in degrees. */
function aim(centre: number, span: number, heading: number, rise = 0.06): void {
  const distance = span / SPAN;
  const [x, z] = [Math.sin, Math.cos].map((part) => part(heading * DEGREE) * distance);
  view.lookAt([x, centre + rise * distance, z], [0, centre, 0], LENS_MILLIMETRES);
}

const heightNow = (): number => Number(drawn.peek().height ?? 1.75);

export function frameAs(wanted: typeof framing.value, heading = wanted === "face" ? 6 : 20): void {
  const [height, [across, down]] = [heightNow(), view.size.peek()];
  const tallest = Math.max(TALL_METRES, height);
  framing.value = wanted;
  if (wanted === "face") aim(0.985 * height - 0.1, 0.27 + 0.05 * height, heading, 0.02);
  else if (wanted === "line-up") aim(0.9, Math.max(2.6, 0.86 * LINE_UP * Math.min(1, down / across)), 0);
  else aim(0.5 * tallest, 1.06 * tallest, heading);
}

/** Keeps the head in view as the person's height changes. Returns a function that stops it. */
export function keepFraming(): () => void {
  let last: number | undefined;
  return effect(() => {
    const [height, now] = [Number(drawn.value.height ?? 0), framing.peek()];
    const lost = now === "face" || (now === "body" && Math.max(height, last ?? 0) > TALL_METRES);
    if (view.mode.peek() !== "orbit") frameAs(now);
    else if (lost && last !== undefined && height !== last) frameAs(now, view.orbit.peek().yaw / DEGREE);
    last = height;
  });
}

/** The height of each zone's decals, as a share of the person's. */
const ZONE_HEIGHTS: Readonly<Record<string, number>> = { bottom: 0.45, hat: 0.92 };

export function lookAtPlace(zone: string, place: string): void {
  const side = place.startsWith("left") ? 1 : place.startsWith("right") ? -1 : 0;
  const heading = place === "back" || place === "shoulders" ? 180 : side * (place.endsWith("Sleeve") ? 75 : 15);
  framing.value = "body";
  aim((ZONE_HEIGHTS[zone] ?? 0.76) * heightNow(), (zone === "hat" ? 0.3 : 0.58) * heightNow(), heading);
}
