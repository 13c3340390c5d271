// The data that Node sends the page for one frame. Positions are measured from the camera, so that floats keep their
// precision.

import type { Features } from "../character/features.ts";
import type { BodyFit } from "../character/source.ts";
import type { CameraView } from "../scene/camera/camera.ts";
import type { Lighting } from "../scene/look/lighting.ts";
import type { ToneSettings } from "../scene/look/tone.ts";
import type { Bounds } from "../scene/scenery/types.ts";
import type { MaterialOverride } from "../shot/schema/look.ts";
import type { RetargetRule } from "../shot/schema/motion.ts";
import type { Coverage, Output } from "./frames/pixels.ts";

export type Triple = readonly [number, number, number];
export type Pair = readonly [number, number];

/** Left, top, width and height, in pixels. */
export type Rectangle = readonly [number, number, number, number];

/** A pinhole camera. Each combination of a point on the lens, a time and a sub-pixel shift has its own. */
export interface View extends Pick<CameraView, "position" | "right" | "up" | "forward" | "focalPixels" | "centre"> {
  readonly width: number;
  readonly height: number;
  readonly nearMetres: number;
}

/** The view at one time, and for each set file the world matrix of each of its moving nodes at that time. */
export interface Instant {
  readonly view: View;
  readonly movers: readonly (readonly (readonly number[])[])[];
}

/**
 * One of the intervals into which the shutter is divided. Anything that blurs strongly is drawn separately for each of
 * a pixel's samples, at that sample's own instant.
 */
export interface Slice extends Instant {
  readonly samples: readonly Instant[];
}

/** One of the sun's cascaded shadow maps. It covers the view up to `farMetres`, with a square in the sun's axes. */
export interface Cascade {
  readonly farMetres: number;
  readonly left: number;
  readonly bottom: number;
  readonly metres: number;
  /** Its place in the atlas. */
  readonly cell: Rectangle;
  /** The map is shared by this many consecutive slices, and is drawn at the time of the middle one. */
  readonly slices: number;
}

/** The shadow map of a spot light, or of one face of a point light. */
export interface LampMap {
  readonly lamp: number;
  readonly position: Triple;
  /** Across, up, and ahead. */
  readonly axes: readonly [Triple, Triple, Triple];
  readonly focalTexels: number;
  readonly cell: Rectangle;
  /** A lamp's map is shared by all of the frame's slices, so this is their count. */
  readonly slices: number;
}

export interface Shadows {
  /** Across, up, and towards the sun. */
  readonly axes: readonly [Triple, Triple, Triple];
  /** The least and greatest distance towards the sun that the cascades hold. */
  readonly depths: Pair;
  readonly texels: number;
  /** The greatest width of a penumbra from the sun. */
  readonly softMetres: number;
  readonly cascades: readonly Cascade[];
  readonly lampMaps: readonly LampMap[];
  readonly atlas: Pair;
}

export const MAX_CASCADES = 6;
/** With many slices, each cascade blends into the next, starting at this fraction of its far depth. */
export const CASCADE_BLEND = 0.88;
/** The greatest width of a penumbra from a lamp. */
export const LAMP_SOFT_TEXELS = 8;
/** A lamp's shadows begin and end this far from it. */
export const LAMP_NEAR_METRES = 0.25;
export const LAMP_REACH_METRES = 1000;

/** In a frame of one slice, occlusion is found once for each cell of this many pixels square, and is then filtered. */
export const occlusionCellPixels = ({ width }: View): number => (width > 1000 ? 4 : 2);

/** How many pixels beyond its radius that filter carries occlusion. */
export const occlusionFilterPixels = ({ slices, midFrame, occlusion }: FrameSetup): number =>
  slices.length === 1 && occlusion.metres > 0 ? 2 * occlusionCellPixels(midFrame.view) : 0;

/** Motion vectors are measured over this much of a frame. */
export const MOTION_FRAMES = 0.125;

/** From this detail level on, people's textures supply only colour. */
export const FIRST_FAR_LEVEL = 4;
/** The far rasteriser does not clip or correct for perspective, so it draws nobody who comes nearer than this. */
export const FAR_FROM_METRES = 1.5;
/** Enlarges a far body's bounding sphere, to allow for a foot that reaches down a slope and for a coarse mesh. */
export const FAR_BOUNDS_SCALE = 1.3;

export interface SetPiece {
  readonly hash: string;
  /** A `holdout` leaves a transparent hole in the picture. A `catcher` does too, but shows the crowd's shadows. */
  readonly shown: "lit" | "holdout" | "catcher" | "no";
  readonly casts: boolean;
}

/** Everything that a frame shows besides its agents: cameras, lights, shadow maps, the set and the output. */
export interface FrameSetup {
  /** The camera's place in the world at the frame's time. */
  readonly origin: Triple;
  /** The view through the centre of the lens at the frame's own time. */
  readonly midFrame: Instant;
  /** The same view `MOTION_FRAMES` later, for motion vectors. */
  readonly later?: Instant;
  readonly slices: readonly Slice[];
  /** Whether the views of a slice's samples differ. */
  readonly cameraBlurs: boolean;
  readonly samplesAcross: number;
  readonly shadows: Shadows;
  readonly lighting: Lighting;
  /** The radius of screen-space contact occlusion, which is 0 when it is off. */
  readonly occlusion: { readonly metres: number; readonly mostPixels: number };
  /**
   * The defocus filter's largest radius, and the lens. The circle of confusion's radius is `farPixels * |1 -
   * focusMetres / depth|`.
   */
  readonly defocus?: { readonly mostPixels: number; readonly farPixels: number; readonly focusMetres: number };
  /** The bounds within which the set's occlusion of the sky is computed. Absent when that is off. */
  readonly skyOcclusion?: Bounds;
  readonly materials: readonly MaterialOverride[];
  /** Absent when wrinkles are off. `key` names the wrinkle map and its masks. */
  readonly wrinkles?: { readonly key: string; readonly strength: number };
  /** The exposure and tone mapping. Absent for linear output. */
  readonly display?: ToneSettings;
  readonly output: Pick<Output, "transparent" | "channels" | "crowds">;
  readonly catch: number;
  readonly proxy: boolean;
  /** The height of the level ground that lies beyond any set. */
  readonly floor: number;
  readonly set: readonly SetPiece[];
}

export interface PersonDescriptor {
  readonly features: Features;
  readonly retarget?: readonly RetargetRule[];
  /** This could be computed from the features. Sending it saves the page that work. */
  readonly fit?: BodyFit;
}

/**
 * Word offsets into an instance's row of `Pass.agents`. An instance is one agent, at one instant and detail level. With
 * `FrameSetup.proxy`, `recipe` holds a packed box instead.
 */
export const INSTANCE = {
  recipe: 0,
  state: 1,
  level: 2,
  casterLevel: 3,
  /** Has a bit set for each shadow map that the instance is drawn in: the cascades, and then the lamps' maps. */
  shadowMask: 4,
  /** The one sample of each pixel that the row is drawn in, or `EVERY_SAMPLE`. */
  sample: 5,
  /** Its state at `FrameSetup.later`. */
  later: 6,
  /** An index into `DrawRequest.crowds`. */
  crowd: 7,
  /** The agent's number within the request, for mattes. */
  agent: 8,
  /** Has a bit set for each of a pixel's samples that it covers. Two instances share them during a cross-fade. */
  sampleMask: 9,
  /** For an impostor, where its record begins in `DrawRequest.impostorRecords`. */
  impostorRecord: 10,
  size: 11,
} as const;
/** The level of someone whose shadow alone is in the picture. */
export const SHADOW_ONLY = 255;
export const EVERY_SAMPLE = 4;
export const FULL_SAMPLE_MASK = 15;
/** The level after the coarsest mesh. An impostor's recipe is that of its stock build. */
export const IMPOSTOR_LEVEL = 8;

/** The instances of one slice. Linear output has one more pass, for those of `FrameSetup.midFrame`. */
export interface Pass {
  /** Rows of `INSTANCE.size` words, nearest first. */
  readonly agents: Uint32Array;
}

/** A part as mattes name it. */
export const partName = (zone: string, part: string): string => `${zone}/${part}`;

/** What the page sends back, packed. It knows agents only by their numbers. */
export type RenderedPixels =
  | { readonly bytes: Uint8Array }
  | { readonly planes: Record<string, Float32Array | Uint16Array>; readonly coverage: Omit<Coverage, "agents"> };

/** A request's tiles, grouped by who can show in them: nobody, only far people, or anyone. */
export type TileClasses = Readonly<Record<"empty" | "far" | "near", readonly Rectangle[]>>;

export interface DrawRequest {
  readonly setup: FrameSetup;
  readonly passes: readonly Pass[];
  readonly states: Float32Array;
  readonly impostorRecords: Uint32Array;
  readonly rectangles: readonly Rectangle[];
  readonly tileClasses: TileClasses;
  readonly crowds: readonly string[];
  /** The hash of each clip, by the number that states use. Empty for those that no state here names. */
  readonly clips: readonly string[];
  /** Recipes that the page has not been sent, by the number that agents use. */
  readonly newRecipes: readonly (readonly [number, PersonDescriptor])[];
  /** The page drops the recipes that it has, before it takes the new ones. */
  readonly resetRecipes: boolean;
}

/** How the page divides the drawing between its own kernels and WebGL. */
export interface DrawMethod {
  readonly skinning: "shader" | "processor";
  /** Whether our own rasteriser draws far people and the crowd's shadows, in the frames that it can serve. */
  readonly rasterisesFar: boolean;
  /** Whether the CPU skinner culls occluded triangles. That changes no pixel. */
  readonly cullsOccluded: boolean;
}

/** What the page offers Node. */
export interface PageApi {
  /** The WebGL renderer's name, or nothing if there is no WebGL 2. */
  start(method: Partial<DrawMethod>): string | undefined;
  /** Fetches the request of that number, draws it, and posts the pixels. */
  draw(request: number): Promise<void>;
}
