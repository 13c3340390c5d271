import type { Setting } from "../request.ts";
import { type Grid, TILE_PIXELS } from "./tiles.ts";
import { along, coverSphere } from "./view.ts";

/** How far the shadow filter and its offsets reach, in texels. */
const FILTER_TEXELS = 5;
/** Someone who takes one cascade whole reaches this far out of its slice. */
const STRADDLE_METRES = 0.6;

/** Finds what a sphere can change in a picture, by itself or by its shadow. It errs towards too much. */
export class Reach {
  seen = false;
  /** A bit for each cascade that its shadow falls in. */
  cascades = 0;
  /** The tiles touched since `clear`, each once. */
  readonly tiles: number[] = [];
  private readonly stamps: Uint32Array;
  private stamp = 1;
  private readonly pixels = new Float64Array(4);

  constructor(
    private readonly setting: Setting,
    private readonly grid: Grid,
  ) {
    this.stamps = new Uint32Array(grid.count);
  }

  clear(): void {
    this.stamp++;
    this.tiles.length = 0;
  }

  /** Forgets `seen` and `cascades`, but not the tiles. */
  nextMoment(): void {
    this.seen = false;
    this.cascades = 0;
  }

  /** Whether a sphere touches the picture at all. Its centre is measured from the camera. */
  touches(x: number, y: number, z: number, radius: number): boolean {
    return coverSphere(this.pixels, this.setting.view, x, y, z, radius) || this.sweep(x, y, z, radius, false);
  }

  /** Notes all that a sphere touches. */
  mark(x: number, y: number, z: number, radius: number): void {
    if (coverSphere(this.pixels, this.setting.view, x, y, z, radius)) {
      this.seen = true;
      this.markPixels();
    }
    this.sweep(x, y, z, radius, true);
  }

  /** Follows the shadow. Without `marking`, it stops where that first shows, and returns whether it does. */
  private sweep(x: number, y: number, z: number, radius: number, marking: boolean): boolean {
    const { view, shadows, floor } = this.setting;
    if (shadows.cascades.length === 0) return false;
    // The shadow is a capsule from the sphere down to the lowest ground, tested as a row of slightly larger spheres.
    const sun = shadows.axes[2];
    const length = Math.max(0, (y + view.position[1] - floor + radius * Math.sqrt(1 - sun[1] * sun[1])) / sun[1]);
    const steps = Math.min(64, Math.ceil(length / radius));
    const swollen = Math.hypot(radius, steps > 0 ? length / steps / 2 : 0);
    for (let step = 0; step <= steps; step++) {
      const gone = steps > 0 ? (length * step) / steps : 0;
      const [atX, atY, atZ] = [x - sun[0] * gone, y - sun[1] * gone, z - sun[2] * gone];
      const depth = along(view.forward, atX, atY, atZ);
      for (let i = 0; i < shadows.cascades.length; i++) {
        const padded = swollen + (FILTER_TEXELS * shadows.cascades[i].metres) / shadows.texels + 0.03;
        const deep = padded + STRADDLE_METRES;
        if (depth - deep > shadows.cascades[i].farMetres || (i > 0 && depth + deep < shadows.cascades[i - 1].farMetres))
          continue;
        if (!coverSphere(this.pixels, view, atX, atY, atZ, padded)) continue;
        if (!marking) return true;
        this.cascades |= 1 << i;
        this.markPixels();
      }
    }
    return false;
  }

  private markPixels(): void {
    const { pixels, stamps, grid } = this;
    for (let row = Math.floor(pixels[1] / TILE_PIXELS); row * TILE_PIXELS <= pixels[3]; row++)
      for (let column = Math.floor(pixels[0] / TILE_PIXELS); column * TILE_PIXELS <= pixels[2]; column++) {
        const tile = row * grid.columns + column;
        if (stamps[tile] === this.stamp) continue;
        stamps[tile] = this.stamp;
        this.tiles.push(tile);
      }
  }
}
