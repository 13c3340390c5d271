// What Node sends the page for one frame. Space is measured from the camera, so that floats stay small.
import type { Traits } from "../character/traits/traits.ts";
import type { Look } from "../shot/schema/look.ts";
import type { RetargetRule } from "../shot/schema/motion.ts";
import type { Role } from "../shot/schema/set.ts";

export type Triple = readonly [number, number, number];

export interface View {
  readonly width: number;
  readonly height: number;
  readonly position: Triple;
  readonly right: Triple;
  readonly up: Triple;
  readonly forward: Triple;
  readonly focalPixels: number;
  readonly nearMetres: number;
}

/** One shadow map, which serves the view up to a depth. Its square is in the sun's axes. */
export interface Cascade {
  readonly farMetres: number;
  readonly left: number;
  readonly bottom: number;
  readonly metres: number;
}

export interface Shadows {
  /** Across, up, and towards the sun. */
  readonly axes: readonly [Triple, Triple, Triple];
  /** The least and greatest distance towards the sun that the maps hold. */
  readonly depths: readonly [number, number];
  readonly texels: number;
  readonly cascades: readonly Cascade[];
}

export const MOST_CASCADES = 4;

/** From this detail level on, people are lit at their vertices, and each takes one cascade from head to foot. */
export const FIRST_VERTEX_LIT_LEVEL = 4;

/** Everything in a picture but its agents. */
export interface Setting {
  readonly view: View;
  readonly shadows: Shadows;
  readonly look: Look;
  readonly samplesAcross: number;
  /** The height of the level ground that lies beyond any set. */
  readonly floor: number;
  readonly set: readonly { readonly hash: string; readonly roles: readonly Role[] }[];
}

/** Left, top, width and height, in pixels. */
export type Rectangle = readonly [number, number, number, number];

export interface Recipe {
  readonly traits: Traits;
  readonly retarget?: readonly RetargetRule[];
}

/** Offsets into an agent's row of `Pass.agents`. */
export const DRAWN = { recipe: 0, state: 1, level: 2, casterLevel: 3, cascades: 4, size: 5 } as const;
/** The level of someone whose shadow alone is in the picture. */
export const UNSEEN = 255;

/** One moment of the shutter. */
export interface Pass {
  /** In pixels. */
  readonly jitter: readonly [number, number];
  /** Nearest first. */
  readonly agents: Uint32Array;
}

export interface DrawRequest {
  readonly setting: Setting;
  readonly passes: readonly Pass[];
  readonly states: Float32Array;
  readonly rectangles: readonly Rectangle[];
  /** The hash of each clip, by the number that states use. Empty for those that no state here names. */
  readonly clips: readonly string[];
  /** Recipes that the page has not been sent, by the number that agents use. */
  readonly newRecipes: readonly (readonly [number, Recipe])[];
  /** The page drops the recipes that it has, before it takes the new ones. */
  readonly forget: boolean;
}

/** What the page offers Node. */
export interface PageApi {
  /** The WebGL renderer's name, or nothing if there is no WebGL 2. */
  start(): string | undefined;
  /** Fetches the request of that number, draws it, and posts each rectangle's RGB bytes in order. */
  draw(request: number): Promise<void>;
}
