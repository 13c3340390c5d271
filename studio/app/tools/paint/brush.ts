// The brush and the eraser. As a stroke grows, the server says who comes and goes under it.

import { signal } from "@preact/signals";
import { crowdOf } from "../../../../src/core/id-patterns.ts";
import { unpack } from "../../../../src/core/storage/pack.ts";
import type { Patch } from "../../../protocol.ts";
import type { Dab } from "../../../server/stage/messages.ts";
import { append, set, shot } from "../../shell/document.ts";
import { complain, notify } from "../../shell/notices.ts";
import { callForBytes } from "../../shell/server.ts";
import { colourOfCrowd, DANGER } from "../../stage/colours.ts";
import { shotView } from "../../stage/view.ts";
import type { Drag, Pen, Pointer } from "../../stage/viewport.tsx";
import { chosenCrowd, currentCrowd, newCrowdName, takesPaint } from "../crowds/current.ts";
import { goToOrigin, hover, Tentative, type Tool } from "../tool.ts";
import { addsPeople, BrushOptions, brush, EraserOptions, strokeKeys } from "./brush-options.tsx";
import { Trail } from "./trail.ts";

/** A stroke is written to within this share of its radius. */
const STRAY = 0.08;

const trail = signal<Trail>();
/** The crowd that the brush would paint, which may be a new one. */
function paintedCrowd(): string {
  const name = currentCrowd.value;
  return name !== undefined && (!addsPeople() || takesPaint(shot.value.crowds[name])) ? name : newCrowdName();
}

function adding(crowd: string, stroke: object): Patch {
  const path = ["crowds", crowd, "place", "paint"];
  return shot.value.crowds[crowd]?.place.paint?.length ? append(path, stroke) : set(path, [stroke]);
}

function stroking(press: Pointer, erases: boolean): Drag | undefined {
  const [start, terrain] = [press.ground(), shotView.terrain.peek()];
  if (!start) return undefined;
  if (currentCrowd.value === undefined && (erases || !addsPeople()))
    return void notify("There is nobody here yet: paint some people first.");
  const crowds = !erases
    ? [paintedCrowd()]
    : brush.peek().everyCrowd
      ? Object.keys(shot.value.crowds)
      : [currentCrowd.value as string];
  const [own, keys, upstairs, tentative] = [
    new Trail(start, STRAY * brush.peek().radius),
    strokeKeys(erases),
    terrain.isUpstairs(start),
    new Tentative(),
  ];
  const strokeSoFar = () => ({ stroke: own.points.map((point) => terrain.placeOf(point, upstairs)), ...keys });
  let [asking, behind, dab] = [undefined as Promise<void> | undefined, true, undefined as Dab | undefined];
  /** One question at a time, always about the whole stroke as it now is. */
  const ask = async (): Promise<void> => {
    while (behind) {
      behind = false;
      dab = await callForBytes("stage/dab", { crowds, stroke: strokeSoFar() }).then(
        unpack<Dab>,
        (error) => void complain(error),
      );
      if (dab) tentative.show(dab);
    }
    asking = undefined;
  };
  const settle = async (): Promise<void> => {
    trail.value = undefined;
    await asking;
  };
  goToOrigin();
  [trail.value, asking] = [own, ask()];
  return {
    move(pointer) {
      const point = pointer.ground(own.tip);
      if (!point) return;
      own.extend(point);
      behind = true;
      asking ??= ask();
    },
    cancel: () => settle().then(() => tentative.drop()),
    async end() {
      await settle();
      const touched = erases ? crowds.filter((crowd) => dab?.gone.some((id) => crowdOf(id) === crowd)) : crowds;
      if (touched.length === 0) return tentative.drop();
      if (!erases) chosenCrowd.value = crowds[0];
      await tentative.commit(
        erases ? "Erase" : "Paint",
        touched.map((crowd) => adding(crowd, strokeSoFar())),
      );
    },
  };
}

function drawBrush(pen: Pen, erases: boolean): void {
  const [at, { radius, falloff }] = [hover.value?.ground(trail.value?.tip), brush.value];
  if (!at) return;
  const color = erases || hover.value?.shift ? DANGER : colourOfCrowd(paintedCrowd());
  pen.ring(at, radius, { color, width: 2, fill: true });
  if (falloff > 0) pen.ring(at, radius * (1 - falloff), { color, width: 1, dashed: true });
}

export const BRUSH: Tool = {
  label: "Brush",
  keys: "B",
  icon: "M20 4c-4 1-8 5-10 8.5l2 2C15.5 12 19 8 20 4zM9 14.5c-3 0-2.5 3.5-5 5 4 1 7-.5 7-3",
  panel: "paint",
  hint: "Drag to paint. Shift erases.",
  Options: BrushOptions,
  press: (pointer) => stroking(pointer, pointer.shift),
  draw: (pen) => drawBrush(pen, false),
};

export const ERASER: Tool = {
  label: "Eraser",
  keys: "E",
  icon: "M4 15L14 5l6 6-8 8H8zM9 10l6 6M12 19h8",
  panel: "paint",
  hint: "Drag to erase.",
  Options: EraserOptions,
  press: (pointer) => stroking(pointer, true),
  draw: (pen) => drawBrush(pen, true),
};
