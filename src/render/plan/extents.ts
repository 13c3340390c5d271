// Conservative bounds on how far agents reach from their places. They are needed before any agent's body is known, so
// they come from the shot's models, parts and clips.

import { type Clip, channelCount, pelvisChannel } from "../../animate/clip.ts";
import { clipHash, loadClip } from "../../animate/clip-store.ts";
import type { CrowdEvaluator } from "../../animate/crowd/evaluator.ts";
import { bodyRadius } from "../../animate/pose/bounds.ts";
import type { ArchiveIndex } from "../../archive/records.ts";
import { reachOfOwnPart } from "../../character/kit/body/reaches.ts";
import { parseBodyType, sourceOf } from "../../character/sources.ts";
import { power } from "../../core/math/power.ts";

/** The most that a kind of body measures, in metres, before any edit enlarges it. */
interface BodyExtent {
  /** From the pelvis to the furthest point of it, in any pose. */
  readonly radius: number;
  readonly leg: number;
  /** From the floor to the top of the body as it stands, and from there to the top of what it may carry. */
  readonly top: number;
  readonly carried: number;
}

const KIT_RADIUS_METRES = 2.6;
const KIT_LEG_METRES = 1.4;
/** From the pelvis to the furthest joint of the largest body of the kit, with its flesh. */
const KIT_SPAN_METRES = 2;
/** Hardly anyone whose height is chosen at random is taller than this. */
const DRAWN_HEIGHT_METRES = 2;
/** The factors by which a part grows on a usual body, and on any. */
const USUAL_GROWTH = 1.15;
const MAX_GROWTH = 2.5;
/** The height of the pelvis of someone who stands or walks, in leg lengths. */
const STANDING_LEGS = 1.1;
/** Nobody jumps higher unaided. The shadow maps always allow for this, so replacing a clip seldom refits them. */
const HUMAN_JUMP_LEGS = 1;
/** Leg lengths by which leaning, sitting and retargeting move a pelvis from where its clip has it. */
const SHIFT_LEGS = 0.5;
/** The most by which `vary` enlarges a user's model. */
const TALLEST_OVER_MODEL = 1.13;
const SLOPE_METRES = 1.5;
/** This is enough for the kit's people with their hands raised. */
export const LEAST_HEADROOM_METRES = 3.2;

const largest = (values: readonly number[]): number => values.reduce((most, value) => Math.max(most, value), 0);

function bodyExtentsOf({ assets, sizingAssets }: CrowdEvaluator): BodyExtent[] {
  const partReach = largest(Object.keys(assets.own).map(reachOfOwnPart));
  return Object.values(assets.templates).map(({ stated, physique }): BodyExtent => {
    const type = parseBodyType(stated.type);
    const anatomy = sourceOf(type).baseAnatomy?.(sizingAssets, type);
    if (!anatomy)
      return {
        radius: Math.max(KIT_RADIUS_METRES, KIT_SPAN_METRES + MAX_GROWTH * partReach),
        leg: KIT_LEG_METRES,
        top: physique.height ?? DRAWN_HEIGHT_METRES,
        carried: USUAL_GROWTH * partReach,
      };
    const scale = physique.height === undefined ? TALLEST_OVER_MODEL : physique.height / anatomy.height;
    const radius = scale * bodyRadius(anatomy);
    const leg = scale * anatomy.leg;
    return { radius, leg, top: physique.vehicle?.height ?? STANDING_LEGS * leg + radius, carried: 0 };
  });
}

/** The greatest value that `measure` gives the pelvis, in leg lengths, in any frame of a clip. */
function maxOverPelvis({ rig, rows }: Clip, measure: (x: number, y: number, z: number) => number): number {
  let most = 0;
  for (let at = pelvisChannel(rig); at < rows.length; at += channelCount(rig))
    most = Math.max(most, measure(rows[at], rows[at + 1], rows[at + 2]));
  return most;
}

/** No part of any agent is further than this from its place, times the factor by which edits have enlarged it. */
export function marginOf(evaluator: CrowdEvaluator): number {
  const { level, range } = evaluator.assets.ground;
  const offsetLegs = Math.max(
    1,
    largest([...new Set(Object.values(evaluator.clipTable.clips))].map((clip) => maxOverPelvis(clip, Math.hypot))),
  );
  return largest(
    bodyExtentsOf(evaluator).map(({ radius, leg }) => {
      const offset = leg * (offsetLegs + SHIFT_LEGS);
      // Feet that a clip carries away from the place stand on the ground that is there.
      return radius + offset + (level ? 0 : Math.max(SLOPE_METRES, Math.min(offset, range[1] - range[0])));
    }),
  );
}

/** Metres above the highest ground. */
export interface Headroom {
  /** The sun's maps are fitted to what is below this. The higher it is, the coarser they are. */
  readonly fitted: number;
  /** Whatever is below this casts its shadow into them. */
  readonly casting: number;
}

/** A change of headroom redraws every tile, so it is rounded up to one of `steps` values in each doubling. */
function roundUpHeadroom(metres: number, steps: number): number {
  const taken = Math.max(0, Math.ceil(steps * Math.log2(metres / LEAST_HEADROOM_METRES)));
  return LEAST_HEADROOM_METRES * power(2, taken / steps);
}

/** This reads all of the shot's clips, since which of them are played may depend on the cut. */
export async function headroomOf(evaluator: CrowdEvaluator, { batches }: ArchiveIndex): Promise<Headroom> {
  let jumpLegs = 0;
  for (const source of new Map(Object.values(evaluator.assets.clips).map((each) => [clipHash(each), each])).values())
    jumpLegs = Math.max(
      jumpLegs,
      maxOverPelvis((await loadClip(source)).clip, (_, y) => y - STANDING_LEGS - HUMAN_JUMP_LEGS),
    );
  const scale = largest([1, ...batches.map(({ scale = 1 }) => scale)]);
  const extents = bodyExtentsOf(evaluator);
  // Few giants carry the longest part, so the maps are fitted to the higher of the two, and not to both at once.
  const fitted = largest(extents.map(({ top, carried, leg }) => Math.max(scale * top, top + carried) + jumpLegs * leg));
  const highest = scale * largest(extents.map(({ top, carried, leg }) => top + carried + jumpLegs * leg));
  // Arms are raised and parts grow, so twice the height is allowed for.
  return { fitted: roundUpHeadroom(fitted, 2), casting: 2 * roundUpHeadroom(highest, 1) };
}
