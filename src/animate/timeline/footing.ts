import type { FootShape } from "../../rig/anatomy.ts";
import type { Ground } from "../../scene/ground.ts";

/** How a foot that is put down somewhere meets the ground. */
export const FOOTING = { height: 0, shift: 1, slopeAhead: 2, slopeLeft: 3, size: 4 } as const;

/** Steeper than this is a step, and not a slope. */
const STEEPEST = 0.75;
const UNEVEN_METRES = 0.012;
const SHIFT_STEP_METRES = 0.025;
const TRIES = 17;
const BALL_METRES = 0.015;

/**
 * Finds the ground under a footprint. A foot that would straddle the edge of a step is moved ahead or back, by the
 * least that puts its ankle and toes on one surface. The heel may overhang, as it does on real stairs, and so may
 * the toes of a foot that is too long for the tread. A foot that finds no floor within `deepestStep` of the
 * height of the agent's place, which is `near`, stays at that height.
 */
export function findFooting(
  out: Float64Array,
  at: number,
  ground: Ground,
  foot: FootShape,
  x: number,
  near: number,
  z: number,
  yaw: number,
  deepestStep: number,
): void {
  const sine = Math.sin(yaw);
  const cosine = Math.cos(yaw);
  for (let attempt = 0; attempt <= 2 * TRIES; attempt++) {
    const lastResort = attempt === 2 * TRIES;
    const turn = attempt % TRIES;
    const shift = Math.ceil(turn / 2) * SHIFT_STEP_METRES * (turn % 2 ? -1 : 1);
    const reach = attempt < TRIES || lastResort ? foot.tipZ : foot.ballZ + BALL_METRES;
    const ankleX = x + shift * sine;
    const ankleZ = z + shift * cosine;
    const ankle = ground.heightAt(ankleX, ankleZ, near);
    const tip = ground.heightAt(ankleX + reach * sine, ankleZ + reach * cosine, near);
    const slope = (tip - ankle) / reach;
    const middle = ground.heightAt(ankleX + 0.5 * reach * sine, ankleZ + 0.5 * reach * cosine, near);
    const heel = ground.heightAt(ankleX + foot.heelZ * sine, ankleZ + foot.heelZ * cosine, near);
    const even =
      Math.abs(ankle - near) < deepestStep &&
      Math.abs(slope) < STEEPEST &&
      (reach === foot.tipZ || ground.heightAt(ankleX + foot.tipZ * sine, ankleZ + foot.tipZ * cosine, near) < tip) &&
      Math.abs(middle - (ankle + tip) / 2) < UNEVEN_METRES &&
      heel < ankle + slope * foot.heelZ + UNEVEN_METRES;
    if (!even && !lastResort) continue;
    const highest = Math.max(ankle, tip, heel);
    const across = (ground.heightAt(ankleX + 0.03 * cosine, ankleZ - 0.03 * sine, near) - ankle) / 0.03;
    out[at + FOOTING.height] = even ? ankle : Math.abs(highest - near) < deepestStep ? highest : near;
    out[at + FOOTING.shift] = shift;
    out[at + FOOTING.slopeAhead] = even ? slope : 0;
    out[at + FOOTING.slopeLeft] = even && Math.abs(across) < STEEPEST ? across : 0;
    return;
  }
}
