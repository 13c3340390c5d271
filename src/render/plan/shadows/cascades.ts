// Shadow maps are fitted to the camera and the set. Were they fitted to the agents, one moved agent would change every tile.

import { Vector3 } from "three";
import { between, X, Y } from "../../../core/math/frames.ts";
import { power } from "../../../core/math/power.ts";
import { clamp, upTo } from "../../../core/math/scalar.ts";
import type { Lighting } from "../../../scene/look/lighting.ts";
import {
  CASCADE_BLEND,
  type Cascade,
  type FrameSetup,
  MAX_CASCADES,
  type Pair,
  type Shadows,
  type View,
} from "../../request.ts";

/** Shadows end where a person is this many pixels tall. */
const SMALLEST_PIXELS = 2;
const LEAST_RATIO = 2.6;
const NEAREST_SPLIT_METRES = 1.6;
const SIZES_AN_OCTAVE = 6;
const MAX_SOFT_METRES = 0.4;
/** A cascade is drawn again each time that something this fast, in metres a second, has crossed a texel. */
const USUAL_SPEED = 1.5;

/** The corners of the part of the view, between two depths, that lies between two heights. */
function frustumSliceCorners(view: View, near: number, far: number, [low, high]: Pair): Vector3[] {
  const corners = upTo(8).map((i) =>
    new Vector3(...view.forward)
      .addScaledVector(new Vector3(...view.right), ((i & 1 ? view.width : 0) - view.centre[0]) / view.focalPixels[0])
      .addScaledVector(new Vector3(...view.up), (view.centre[1] - (i & 2 ? view.height : 0)) / view.focalPixels[1])
      .multiplyScalar(i & 4 ? far : near)
      .add(new Vector3(...view.position)),
  );
  const edges = corners.flatMap((from, i) =>
    [1, 2, 4].filter((bit) => !(i & bit)).map((bit) => [from, corners[i | bit]]),
  );
  const crossings = edges.flatMap(([from, to]) =>
    [low, high]
      .filter((y) => (from.y - y) * (to.y - y) < 0)
      .map((y) => from.clone().addScaledVector(between(from, to), (y - from.y) / (to.y - from.y))),
  );
  return [...corners.filter(({ y }) => y >= low && y <= high), ...crossings];
}

function spanOf(points: readonly Vector3[], axis: Vector3): [number, number] {
  const distances = points.map((point) => point.dot(axis));
  return [Math.min(...distances), Math.max(...distances)];
}

export interface ShadowFitInput extends Pick<FrameSetup, "origin"> {
  /** The frame's own view first, and then any others that its samples take. */
  readonly views: readonly View[];
  /** The least and greatest height, from the camera, of whatever takes a shadow. */
  readonly receiverHeights: Pair;
  /** The height, from the camera, below which people of a usual size are. */
  readonly usualTop: number;
  /** The greatest height, from the camera, of whatever casts one. */
  readonly highestCaster: number;
  /** 0 for no shadows. */
  readonly texels: number;
  readonly slices: number;
  readonly shutterSeconds: number;
}

/** The corners of what any of the frame's views sees between two depths and two heights. */
function visibleCorners({ views }: ShadowFitInput, near: number, far: number, heights: Pair): Vector3[] {
  const eyeSpread = Math.max(...views.map(({ position }) => Math.hypot(...position)));
  return views.flatMap((view) => frustumSliceCorners(view, Math.max(0, near - eyeSpread), far + eyeSpread, heights));
}

/** The depths at which the cascades begin, and then that at which the last ends. `corners` bound all that is shadowed. */
function chooseSplits(input: ShadowFitInput, corners: readonly Vector3[], reachMetres: number): number[] {
  const [view] = input.views;
  const forward = new Vector3(...view.forward);
  const focal = Math.max(...view.focalPixels);
  const [nearest, furthest] = spanOf(corners, forward);
  // The splits start from the nearest place where people of a usual size can be, not from the empty air above them.
  const crowded = visibleCorners(input, view.nearMetres, reachMetres, [input.receiverHeights[0], input.usualTop]);
  const nearestCrowd = crowded.length > 0 ? spanOf(crowded, forward)[0] : nearest;
  const start = Math.min(furthest / 2, Math.max(nearestCrowd, (NEAREST_SPLIT_METRES * focal) / view.width));
  const count = clamp(Math.round(Math.log(furthest / start) / Math.log(LEAST_RATIO)), 1, MAX_CASCADES);
  // The splits are denser near the camera than logarithmic ones, because people are large there.
  return upTo(count + 1).map((i) => (i === 0 ? nearest : start * power(furthest / start, power(i / count, 1.25))));
}

/** The corners of the slice of the view that a cascade must cover, with its overlap into its neighbours'. */
function cascadeCorners(input: ShadowFitInput, near: number, far: number): Vector3[] {
  return visibleCorners(input, near * (input.slices > 1 ? CASCADE_BLEND : 0.99), far * 1.01, input.receiverHeights);
}

/**
 * Fits a square in the sun's axes round the points. Its size goes in steps and its corner is snapped to whole texels in
 * the world, so that shadows do not crawl as the camera moves.
 */
function fitSquare(
  { texels, origin }: ShadowFitInput,
  points: readonly Vector3[],
  across: Vector3,
  up: Vector3,
  softMetres: number,
): Pick<Cascade, "left" | "bottom" | "metres"> {
  const [left, right] = spanOf(points, across);
  const [bottom, top] = spanOf(points, up);
  const needed = Math.max(right - left, top - bottom) * (1 + 16 / texels) + 2 * softMetres;
  const metres = power(2, Math.ceil(SIZES_AN_OCTAVE * Math.log2(needed)) / SIZES_AN_OCTAVE);
  const snapCorner = (middle: number, axis: Vector3): number => {
    const camera = axis.dot(new Vector3(...origin));
    return (Math.round(((middle + camera) * texels) / metres) * metres) / texels - metres / 2 - camera;
  };
  return { left: snapCorner((left + right) / 2, across), bottom: snapCorner((bottom + top) / 2, up), metres };
}

/** How many slices of the shutter in a row can share one drawing of a cascade of that size. */
function slicesServed({ slices, shutterSeconds, texels }: ShadowFitInput, metres: number): number {
  const texelsCrossed = Math.max(1, (USUAL_SPEED * shutterSeconds * texels) / metres);
  return Math.max(1, slices / power(2, Math.ceil(Math.log2(texelsCrossed))));
}

export function planCascades(
  { sunDirection, sunLight, sunRadians }: Lighting,
  input: ShadowFitInput,
): Pick<Shadows, "axes" | "depths" | "cascades" | "softMetres"> {
  const { views, receiverHeights, highestCaster, texels, slices } = input;
  const [view] = views;
  const towards = new Vector3(...sunDirection);
  const across = towards.y > 1 - 1e-9 ? X.clone() : Y.clone().cross(towards).normalize();
  const up = towards.clone().cross(across);
  const axes = [across.toArray(), up.toArray(), sunDirection] as const;
  const reachMetres = (1.7 * Math.max(...view.focalPixels)) / SMALLEST_PIXELS;
  const corners = visibleCorners(input, view.nearMetres, reachMetres, receiverHeights);
  if (texels === 0 || corners.length === 0 || Math.max(...sunLight) === 0)
    return { axes, depths: [0, 1], cascades: [], softMetres: 0 };

  const longestShadow = (receiverHeights[1] - receiverHeights[0]) / towards.y;
  const softMetres = slices > 1 ? Math.min(MAX_SOFT_METRES, longestShadow * Math.tan(sunRadians)) : 0;
  const splits = chooseSplits(input, corners, reachMetres);
  const count = splits.length - 1;
  const cascades = upTo(count).map((i): Cascade => {
    const square = fitSquare(input, cascadeCorners(input, splits[i], splits[i + 1]), across, up, softMetres);
    return {
      slices: slicesServed(input, square.metres),
      farMetres: splits[i + 1] * (i === count - 1 ? 1.001 : 1),
      ...square,
      cell: [(i % 2) * texels, Math.floor(i / 2) * texels, texels, texels],
    };
  });
  const [lowest, highest] = spanOf(corners, towards);
  return {
    axes,
    cascades,
    softMetres,
    depths: [lowest - 5, highest + (highestCaster - receiverHeights[0]) / towards.y + 5],
  };
}
