import { power } from "../../core/math/power.ts";
import {
  CASCADE_BLEND,
  type FrameSetup,
  LAMP_REACH_METRES,
  LAMP_SOFT_TEXELS,
  type LampMap,
  occlusionFilterPixels,
  type View,
} from "../request.ts";
import { type Grid, TILE_PIXELS } from "./tiles.ts";
import { dot3, projectSphere } from "./view.ts";

/** How far the shadow filter and its offsets reach, in texels. */
const FILTER_TEXELS = 5;

/**
 * Finds the tiles that a bounding sphere can affect: directly, by its shadows, or by contact occlusion. It is
 * conservative.
 */
export class TileBinner {
  seen = false;
  /** A bit for each cascade, and then each lamp's map, that its shadow falls in. */
  shadowMask = 0;
  /** The tiles touched since `clear`, each once. */
  readonly tiles: number[] = [];
  /** The views that the sphere is drawn in, and for each map those that its shadow is seen from. */
  drawViews: readonly View[] = [];
  shadowViewers: readonly (readonly View[])[] = [];
  private readonly stamps: Uint32Array;
  private readonly filterPixels: number;
  private stamp = 1;
  private readonly pixels = new Float64Array(5);

  constructor(
    private readonly setup: FrameSetup,
    private readonly grid: Grid,
  ) {
    this.stamps = new Uint32Array(grid.count);
    this.filterPixels = occlusionFilterPixels(setup);
  }

  clear(): void {
    this.stamp++;
    this.tiles.length = 0;
  }

  /** Resets `seen` and `shadowMask`, but keeps the tiles. */
  beginInstance(): void {
    this.seen = false;
    this.shadowMask = 0;
  }

  /** Whether a sphere touches the picture at all. Its centre is measured from the camera. */
  touches(x: number, y: number, z: number, radius: number): boolean {
    return this.binSphere(this.drawViews, x, y, z, radius, false) || this.binShadows(x, y, z, radius, false);
  }

  /** Records the tiles and the shadow maps that a sphere affects. */
  mark(x: number, y: number, z: number, radius: number): void {
    if (this.binSphere(this.drawViews, x, y, z, radius, true, this.setup.occlusion.metres)) this.seen = true;
    this.binShadows(x, y, z, radius, true);
  }

  /**
   * Returns whether any of the views sees the sphere. With `marking` it also records the tiles, padded for the defocus
   * filter and for contact occlusion within `occlusionMetres`.
   */
  private binSphere(
    views: readonly View[],
    x: number,
    y: number,
    z: number,
    radius: number,
    marking: boolean,
    occlusionMetres = 0,
  ): boolean {
    const { pixels, stamps, grid } = this;
    let covered = false;
    for (const view of views) {
      if (!projectSphere(pixels, view, x, y, z, radius)) continue;
      if (!marking) return true;
      covered = true;
      const spread =
        (occlusionMetres * Math.max(view.focalPixels[0], view.focalPixels[1])) /
        Math.max(1e-3, 0.97 * pixels[4] - occlusionMetres);
      const pad =
        (occlusionMetres && Math.min(this.setup.occlusion.mostPixels, spread) + 2 + this.filterPixels) +
        (this.setup.defocus?.mostPixels ?? 0);
      const right = Math.min(grid.width - 1, pixels[2] + pad);
      const bottom = Math.min(grid.height - 1, pixels[3] + pad);
      for (let row = Math.floor(Math.max(0, pixels[1] - pad) / TILE_PIXELS); row * TILE_PIXELS <= bottom; row++)
        for (
          let column = Math.floor(Math.max(0, pixels[0] - pad) / TILE_PIXELS);
          column * TILE_PIXELS <= right;
          column++
        ) {
          const tile = row * grid.columns + column;
          if (stamps[tile] === this.stamp) continue;
          stamps[tile] = this.stamp;
          this.tiles.push(tile);
        }
    }
    return covered;
  }

  /** Bins the sphere's shadows. Without `marking` it records nothing, and returns whether any of them shows. */
  private binShadows(x: number, y: number, z: number, radius: number, marking: boolean): boolean {
    const { cascades, lampMaps } = this.setup.shadows;
    if (this.shadowViewers.length === 0) return false;
    if (cascades.length > 0 && this.binSunShadow(x, y, z, radius, marking)) return true;
    for (let i = 0; i < lampMaps.length; i++) {
      const views = this.shadowViewers[cascades.length + i];
      if (views.length === 0 || !this.binLampShadow(lampMaps[i], views, x, y, z, radius, marking)) continue;
      if (!marking) return true;
      this.shadowMask |= 1 << (cascades.length + i);
    }
    return false;
  }

  private binSunShadow(x: number, y: number, z: number, radius: number, marking: boolean): boolean {
    const { midFrame, origin, shadows, floor, slices } = this.setup;
    const { cascades } = shadows;
    // The shadow is a capsule from the sphere down to the lowest ground, tested as a row of slightly larger spheres.
    const sun = shadows.axes[2];
    const soft = radius + shadows.softMetres;
    const length = Math.max(0, (y + origin[1] - floor + soft * Math.sqrt(Math.max(0, 1 - sun[1] * sun[1]))) / sun[1]);
    const steps = Math.min(64, Math.ceil(length / soft));
    const stepRadius = Math.hypot(soft, steps > 0 ? length / steps / 2 : 0);
    const blend = slices.length > 1 ? CASCADE_BLEND : 1;
    for (let step = 0; step <= steps; step++) {
      const travelled = steps > 0 ? (length * step) / steps : 0;
      const atX = x - sun[0] * travelled;
      const atY = y - sun[1] * travelled;
      const atZ = z - sun[2] * travelled;
      const depth = dot3(midFrame.view.forward, atX, atY, atZ);
      for (let i = 0; i < cascades.length; i++) {
        const padded = stepRadius + (FILTER_TEXELS * cascades[i].metres) / shadows.texels + 0.03;
        if (depth - padded > cascades[i].farMetres || (i > 0 && depth + padded < blend * cascades[i - 1].farMetres))
          continue;
        if (!this.binSphere(this.shadowViewers[i], atX, atY, atZ, padded, marking)) continue;
        if (!marking) return true;
        this.shadowMask |= 1 << i;
      }
    }
    return false;
  }

  /** The shadow is a cone, tested as a row of growing spheres. Returns whether it shows. */
  private binLampShadow(
    map: LampMap,
    views: readonly View[],
    x: number,
    y: number,
    z: number,
    radius: number,
    marking: boolean,
  ): boolean {
    const { position, axes, focalTexels, cell } = map;
    const awayX = x - position[0];
    const awayY = y - position[1];
    const awayZ = z - position[2];
    const ahead = dot3(axes[2], awayX, awayY, awayZ);
    const tangent = cell[2] / 2 / focalTexels;
    const aside = Math.max(Math.abs(dot3(axes[0], awayX, awayY, awayZ)), Math.abs(dot3(axes[1], awayX, awayY, awayZ)));
    if (aside - ahead * tangent > radius * Math.hypot(1, tangent)) return false;
    const distance = Math.hypot(awayX, awayY, awayZ);
    const sine =
      (radius + 0.05) / distance +
      ((this.setup.slices.length > 1 ? LAMP_SOFT_TEXELS : 0) + FILTER_TEXELS) / focalTexels;
    if (sine > 0.7) return this.binSphere(views, x, y, z, 2 * LAMP_REACH_METRES, marking);
    const widening = sine / Math.sqrt(1 - sine * sine);
    // The cone ends where its upper edge passes under the ground.
    const falling = -awayY / distance - widening;
    const height = position[1] + this.setup.origin[1] - this.setup.floor + 0.1;
    const start = distance * (1 - sine) * Math.sqrt(1 - sine * sine);
    const end = falling > 0 ? Math.min(LAMP_REACH_METRES, height / falling) : LAMP_REACH_METRES;
    const growth = Math.max(1 + widening, power(Math.max(end, start) / start, 1 / 24));
    let shows = false;
    for (let from = start; from < end && (marking || !shows); from *= growth) {
      const share = (from * (1 + growth)) / 2 / distance;
      const stepRadius = from * Math.hypot(growth * widening, (growth - 1) / 2);
      if (
        this.binSphere(
          views,
          position[0] + awayX * share,
          position[1] + awayY * share,
          position[2] + awayZ * share,
          stepRadius,
          marking,
        )
      )
        shows = true;
    }
    return shows;
  }
}
