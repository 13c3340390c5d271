// Where the fitting room is seen from.
import { DEGREE } from "../../../../src/core/math/scalar.ts";
import { viewNamed } from "../../stage/view.ts";
import { drawn, framing } from "../fitting.ts";

export const view = viewNamed("cast");

const LENS_MILLIMETRES = 85;
/** The metres that the lesser side of the view spans, for each metre of distance. */
const SPAN = 36 / LENS_MILLIMETRES;

/** Shows `span` metres round that height, from a heading in degrees. */
function aim(centre: number, span: number, heading: number, rise = 0.06): void {
  const distance = span / SPAN;
  const [x, z] = [Math.sin, Math.cos].map((part) => part(heading * DEGREE) * distance);
  view.lookAt([x, centre + rise * distance, z], [0, centre, 0], LENS_MILLIMETRES);
}

const heightNow = (): number => Number(drawn.peek().height ?? 1.75);

export function frameAs(wanted: typeof framing.value): void {
  const height = heightNow();
  framing.value = wanted;
  if (wanted === "face") aim(0.985 * height - 0.115, 0.3 + 0.06 * height, 14, 0.02);
  else if (wanted === "line-up") aim(0.95, 5, 0);
  else aim(1, Math.max(2.5, 1.25 * height), 20);
}

/** The height of each zone's decals, as a share of the person's. */
const ZONE_HEIGHTS: Readonly<Record<string, number>> = { bottom: 0.45, hat: 0.92 };

export function lookAtPlace(zone: string, place: string): void {
  const side = place.startsWith("left") ? 1 : place.startsWith("right") ? -1 : 0;
  const heading = place === "back" || place === "shoulders" ? 180 : side * (place.endsWith("Sleeve") ? 75 : 15);
  framing.value = "body";
  aim((ZONE_HEIGHTS[zone] ?? 0.76) * heightNow(), (zone === "hat" ? 0.35 : 0.65) * heightNow(), heading);
}
