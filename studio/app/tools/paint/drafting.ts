// Drawing a new outline: corner by corner with clicks, or in one sweep.
import { signal } from "@preact/signals";
import { firstCrossing } from "../../../../src/scene/regions.ts";
import { notify } from "../../shell/notices.ts";
import type { Triple } from "../../stage/lens.ts";
import { shotView } from "../../stage/view.ts";
import type { Drag, Pen, Pointer } from "../../stage/viewport.tsx";
import { goToOrigin, hover } from "../tool.ts";
import { guideOf, type Kind, type Outline, type Places } from "./outlines.ts";
import { insertPoint, isSound } from "./reshaping.ts";
import { Trail } from "./trail.ts";

export interface Drafter extends Pick<Outline, "colour" | "curve"> {
  readonly kind: Kind;
  finish(places: Places): unknown;
}

/** A click this near to the last point, or an outline's first, finishes it. */
const SNAP_PIXELS = 9;
/** A press that goes further than this is a sweep. */
const SWEEP_PIXELS = 14;
/** A sweep is kept to within this share of the view's width. */
const STRAY = 0.012;

export const draft = signal<{ readonly drafter: Drafter; readonly points: readonly Triple[] }>();

function placesOf(points: readonly Triple[]): Places {
  const terrain = shotView.terrain.peek();
  const upstairs = points.some((point) => terrain.isUpstairs(point));
  return points.map((point) => terrain.placeOf(point, upstairs));
}

export function finishDraft(): void {
  const { drafter, points = [] } = draft.peek() ?? {};
  draft.value = undefined;
  if (!drafter) return;
  if (points.length < (drafter.curve ? 2 : 3))
    notify(`That is too few points for ${drafter.curve ? "a path" : "an outline"}.`);
  else if (isSound(drafter.kind, placesOf(points))) drafter.finish(placesOf(points));
}

export function takeBackPoint(): void {
  const own = draft.peek();
  draft.value = own && own.points.length > 1 ? { ...own, points: own.points.slice(0, -1) } : undefined;
}

function isAt(point: Triple | undefined, pointer: Pick<Pointer, "x" | "y">, pixels = SNAP_PIXELS): boolean {
  const pixel = point && shotView.project(point);
  return pixel !== undefined && Math.hypot(pixel.x - pointer.x, pixel.y - pointer.y) < pixels;
}

/** A loop that was swept comes back to its start, or overshoots it and would cross itself. */
function closedLoop(points: readonly Triple[]): readonly Triple[] {
  const isOpen = (loop: readonly Triple[]): boolean =>
    firstCrossing(placesOf(loop)) < 0 && !isAt(loop[0], shotView.project(loop[loop.length - 1]), 2 * SWEEP_PIXELS);
  const loops = [0, 1, 2, 3].map((spare) => points.slice(0, Math.max(3, points.length - spare)));
  return loops.find(isOpen) ?? points;
}

export function drafting(drafter: Drafter, press: Pointer): Drag | undefined {
  const before = draft.peek()?.points ?? [];
  const start = press.ground(before.at(-1));
  if (isAt(before.at(-1), press) || (!drafter.curve && isAt(before[0], press))) return { move() {}, end: finishDraft };
  if (!start) return undefined;
  if (before.length === 0 && press.shift) return { move() {}, end: () => insertPoint(drafter.kind, start) };
  const trail = new Trail(start, STRAY * shotView.metresAcross(start));
  let sweeps = false;
  goToOrigin();
  draft.value = { drafter, points: [...before, start] };
  return {
    move(pointer) {
      const point = pointer.ground(trail.tip);
      sweeps ||= Math.hypot(pointer.x - press.x, pointer.y - press.y) > SWEEP_PIXELS;
      if (!sweeps || !point) return;
      trail.extend(point);
      draft.value = { drafter, points: [...before, ...trail.points] };
    },
    cancel: () => (draft.value = undefined),
    end() {
      if (!sweeps) return;
      const points = draft.peek()?.points ?? [];
      draft.value = { drafter, points: drafter.curve ? points : closedLoop(points) };
      finishDraft();
    },
  };
}

export function drawDraft(pen: Pen): void {
  if (!draft.value) return;
  const { drafter, points } = draft.value;
  const next = !hover.value || isAt(points.at(-1), hover.value) ? undefined : hover.value.ground(points.at(-1));
  guideOf({ ...drafter, places: placesOf(next ? [...points, next] : points) })(pen);
  for (const point of points) pen.dot(point, drafter.colour);
}
