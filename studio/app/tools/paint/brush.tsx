// The brush and the eraser. As a stroke grows, the server says who comes and goes under it.
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { clamp } from "../../../../src/core/math/scalar.ts";
import { unpack } from "../../../../src/core/storage/pack.ts";
import type { Patch } from "../../../protocol.ts";
import type { Dab } from "../../../server/stage/messages.ts";
import { Select, Slider, Toggle } from "../../shell/controls/index.ts";
import { append, set, shot } from "../../shell/document.ts";
import { complain, notify } from "../../shell/notices.ts";
import { callForBytes } from "../../shell/server.ts";
import { colourOfCrowd, DANGER } from "../../stage/colours.ts";
import { crowdOf } from "../../stage/figures.ts";
import { rounded } from "../../stage/terrain.ts";
import { shotView } from "../../stage/view.ts";
import type { Drag, Pen, Pointer } from "../../stage/viewport.tsx";
import { chosenCrowd, currentCrowd, newCrowdName, takesPaint } from "../crowds/current.ts";
import { goToOrigin, hover, Tentative, type Tool } from "../tool.ts";
import { Trail } from "./trail.ts";

type Paints = "people" | "along" | "play" | "cast";

const [SMALLEST_METRES, LARGEST_METRES] = [0.25, 25];
/** A stroke is written to within this share of its radius. */
const STRAY = 0.08;

export const brush = signal({
  radius: 2,
  density: 0.8,
  falloff: 0.3,
  paints: "people" as Paints,
  play: "cheer",
  cast: "",
  everyCrowd: true,
});
const adjust = (changes: Partial<typeof brush.value>): void => {
  brush.value = { ...brush.peek(), ...changes };
};

export const resizeBrush = (factor: number): void =>
  adjust({ radius: rounded(clamp(brush.peek().radius * factor, SMALLEST_METRES, LARGEST_METRES)) });

const trail = signal<Trail>();
const addsPeople = (): boolean => brush.value.paints === "people" || brush.value.paints === "along";
const castOf = (): string => brush.value.cast || (shotView.facts.value?.casts[0] ?? "");

/** The crowd that the brush would paint, which may be a new one. */
function paintedCrowd(): string {
  const name = currentCrowd.value;
  return name !== undefined && (!addsPeople() || takesPaint(shot.value.crowds[name])) ? name : newCrowdName();
}

function strokeKeys(erases: boolean): object {
  const { radius, density, falloff, paints, play } = brush.peek();
  const paint = { people: { density }, along: { density, face: "along" }, play: { play }, cast: { cast: castOf() } }[
    paints
  ];
  return { radius, ...(falloff > 0 && { falloff }), ...(erases ? { erase: true } : paint) };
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

export const DensitySlider = (): JSX.Element => (
  <Slider
    label="Density"
    hint="People a square metre"
    value={brush.value.density}
    min={0.05}
    max={4}
    step={0.05}
    onChange={(density) => adjust({ density })}
  />
);

const Shape = (): JSX.Element => (
  <>
    <Slider
      label="Size"
      hint="The radius. [ and ] change it"
      value={brush.value.radius}
      min={SMALLEST_METRES}
      max={LARGEST_METRES}
      step={0.25}
      unit="m"
      onChange={(radius) => adjust({ radius })}
    />
    <Slider
      label="Falloff"
      hint="The share of the radius that fades out"
      value={brush.value.falloff}
      min={0}
      max={1}
      step={0.05}
      onChange={(falloff) => adjust({ falloff })}
    />
  </>
);

function BrushOptions(): JSX.Element {
  const [{ paints, play }, { clips = [], casts = [] } = {}] = [brush.value, shotView.facts.value];
  return (
    <>
      <Shape />
      {addsPeople() && <DensitySlider />}
      <Select
        label="Paints"
        value={paints}
        options={[
          ["people", "People"],
          ["along", "People facing along it"],
          ["play", "A clip onto them"],
          ["cast", "A character onto them"],
        ]}
        onChange={(to) => adjust({ paints: to })}
      />
      {paints === "play" && (
        <Select label="Clip" value={play} options={clips} onChange={(to) => adjust({ play: to })} />
      )}
      {paints === "cast" && (
        <Select label="Character" value={castOf()} options={casts} onChange={(to) => adjust({ cast: to })} />
      )}
    </>
  );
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
  Options: () => (
    <>
      <Shape />
      <Toggle label="Every crowd" value={brush.value.everyCrowd} onChange={(everyCrowd) => adjust({ everyCrowd })} />
    </>
  ),
  press: (pointer) => stroking(pointer, true),
  draw: (pen) => drawBrush(pen, true),
};
