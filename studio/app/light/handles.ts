// The sun and the lamps in the viewport.
import { Vector3 } from "three";
import { DEGREE, upTo } from "../../../src/core/math/scalar.ts";
import type { Triple } from "../../../src/render/request.ts";
import type { LightSpec } from "../../../src/shot/schema/look.ts";
import { shotView } from "../stage/view.ts";
import type { Handle, Pen } from "../stage/viewport.tsx";
import { bearingUnder, type Dome, onDome } from "./dome.ts";
import { chosenLamp, dragLamp, dragSun, dropLamp, dropSun, lookNow } from "./look.ts";

const SUN_COLOUR = "#ffd75e";
const LOWEST_METRES = 0.1;

function domeNow(): Dome {
  const centre = shotView.target.value;
  return { centre, metres: 0.2 * shotView.metresAcross(centre) };
}

/** An environment brings its own sun, unless it is told not to. */
export function sunShines(): boolean {
  const { environment } = lookNow();
  return environment === undefined || (typeof environment === "object" && !environment.sun);
}

export const lampName = ({ target }: LightSpec, index: number): string => `${target ? "Spot" : "Point"} ${index + 1}`;
const tripleOf = ([x, y, z]: readonly number[]): Triple => [x, y, z];

function lampHandles(lamp: LightSpec, index: number): Handle[] {
  const [at, chosen] = [tripleOf(lamp.position), chosenLamp.value === index];
  const shared = { color: lamp.color, chosen, onPress: () => (chosenLamp.value = index) };
  const body: Handle = {
    ...shared,
    key: `lamp ${index}`,
    label: lampName(lamp, index),
    at,
    onDrag(pointer) {
      const [x, y, z] = (pointer.shift ? pointer.level(at[1]) : pointer.facing(at)) ?? at;
      dragLamp(index, "position", [x, at[1] >= 0 ? Math.max(LOWEST_METRES, y) : y, z]);
    },
    onDrop: () => dropLamp(index, "position"),
  };
  if (!lamp.target || !chosen) return [body];
  const aim = tripleOf(lamp.target);
  const target: Handle = {
    ...shared,
    key: `target ${index}`,
    label: `Target of ${body.label}`,
    at: aim,
    onDrag: (pointer) => dragLamp(index, "target", (pointer.shift ? pointer.facing(aim) : pointer.ground()) ?? aim),
    onDrop: () => dropLamp(index, "target"),
  };
  return [body, target];
}

export function lightHandles(): Handle[] {
  const [{ sun, lights }, dome] = [lookNow(), domeNow()];
  const own: Handle = {
    key: "sun",
    label: "Sun",
    color: SUN_COLOUR,
    at: onDome(dome, sun),
    onDrag: ({ ray }) => dragSun(bearingUnder(ray, dome, lookNow().sun)),
    onDrop: dropSun,
  };
  return [...(sunShines() ? [own] : []), ...lights.flatMap(lampHandles)];
}

/** The circle that a spot's cone makes round its target. */
function coneRim({ position, target = position, angle }: LightSpec): Triple[] {
  const axis = new Vector3(...target).sub(new Vector3(...position));
  const spoke = new Vector3(0.01, 1, 0).cross(axis).setLength(axis.length() * Math.tan((angle * DEGREE) / 2));
  axis.normalize();
  return upTo(48).map((step) =>
    spoke
      .clone()
      .applyAxisAngle(axis, step * 7.5 * DEGREE)
      .add(new Vector3(...target))
      .toArray(),
  );
}

export function drawLights(pen: Pen): void {
  const [{ sun, lights }, dome] = [lookNow(), domeNow()];
  if (sunShines()) {
    const faint = { color: `${SUN_COLOUR}88`, dashed: true };
    pen.ring(dome.centre, dome.metres, faint);
    pen.line(
      upTo(19).map((step) => onDome(dome, { ...sun, elevation: step * 5 })),
      faint,
    );
    pen.line([onDome(dome, sun), dome.centre], { color: SUN_COLOUR });
    pen.label(onDome(dome, sun), "Sun");
  }
  for (const [index, lamp] of lights.entries()) {
    pen.label(tripleOf(lamp.position), lampName(lamp, index));
    const [at, color] = [tripleOf(lamp.position), "#ffffff99"];
    pen.line([at, [at[0], 0, at[2]]], { color, dashed: true });
    if (lamp.target) pen.line([at, tripleOf(lamp.target)], { color });
    if (!lamp.target || chosenLamp.value !== index) continue;
    const rim = coneRim(lamp);
    pen.line(rim, { color, closed: true });
    for (const quarter of upTo(4)) pen.line([at, rim[quarter * 12]], { color: "#ffffff55" });
  }
}
