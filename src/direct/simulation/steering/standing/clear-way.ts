import { clamp, lerp, smoothstep } from "../../../../core/math/scalar.ts";
import { AGENT_STATUS } from "../../world.ts";
import { NEAREST_METRES, WIDEST_METRES } from "../bodies.ts";
import { isInDanger } from "../danger.ts";
import type { Spot } from "./parting.ts";
import { PASSING_METRES, type Stirring } from "./stirring.ts";

/** A passer-by is seen coming from these metres and these seconds off. One who will not swerve is seen sooner. */
const NOTICE = { metres: 0.45, seconds: 0.8, unswervingSeconds: 1.4 };
const GOOD_STEP_METRES = 0.5;
/** How much a walker slows for someone who is right in front of them. */
const SLOWING = 4;
/** Metres a second: the least at which someone on a given track is passing, and the least that a walker is slowed to. */
const SPEEDS = { passing: 0.25, threading: 0.5 };

/** Has those who stand in the agent's way step to the side of it that they are on, and slows a walker for them. */
export function clearWayFor(stirring: Stirring, passer: number): void {
  const { world } = stirring;
  const { x, z, vx, vz, preferredVx, preferredVz, grid, plans, group } = world;
  const { widths } = stirring.bodies;
  const walks = world.state[passer] === AGENT_STATUS.walking;
  // A walker who is held up still shows which way they want to go.
  const wayX = walks ? lerp(vx[passer], preferredVx[passer], 0.4) : vx[passer];
  const wayZ = walks ? lerp(vz[passer], preferredVz[passer], 0.4) : vz[passer];
  const speed = Math.sqrt(wayX * wayX + wayZ * wayZ);
  if (speed < (walks ? 1e-3 : SPEEDS.passing)) return;
  const swerves = walks && plans[passer].crowd.move?.avoid !== false;
  const seconds = world.shuffling[passer] ? 0 : swerves ? NOTICE.seconds : NOTICE.unswervingSeconds;
  const sight = NOTICE.metres + speed * seconds;
  let hindrance = 0;
  for (let k = grid.gather(passer, Math.max(sight, WIDEST_METRES)) - 1; k >= 0; k--) {
    const agent = grid.found[k];
    if (!stirring.yields(agent) || (group[agent] >= 0 && group[agent] === group[passer])) continue;
    const ahead = ((x[agent] - x[passer]) * wayX + (z[agent] - z[passer]) * wayZ) / speed;
    const left = ((x[agent] - x[passer]) * wayZ - (z[agent] - z[passer]) * wayX) / speed;
    const lacking = Math.max(NEAREST_METRES, (widths[agent] + widths[passer]) / 2) + PASSING_METRES - Math.abs(left);
    if (ahead < -0.3 || ahead > sight || lacking < (stirring.stirred.has(agent) ? -0.2 : PASSING_METRES / 2)) continue;
    const stirred = stirring.stir(agent);
    const within = Math.max(0.3, (0.5 * (ahead - NEAREST_METRES)) / speed);
    const home = stirring.homes.get(agent) as Spot;
    // Someone who can swerve is left to do so once a good step has been taken for them.
    const willing = swerves
      ? smoothstep(GOOD_STEP_METRES, GOOD_STEP_METRES / 2, world.distance(agent, home.x, home.z))
      : 1;
    const aside = ((left < 0 ? -1 : 1) * willing * Math.max(0, lacking)) / within / speed;
    if (ahead > 0 && lacking > 0) hindrance += Math.min(1, lacking / NEAREST_METRES) * (1 - ahead / sight);
    stirred.wantedX += aside * wayZ;
    stirred.wantedZ -= aside * wayX;
    stirring.linger(agent, stirred);
  }
  if (!swerves || world.shuffling[passer] || hindrance === 0 || isInDanger(world, passer)) return;
  const wanted = Math.hypot(preferredVx[passer], preferredVz[passer]);
  const share = clamp(1 / (1 + SLOWING * hindrance), Math.min(1, SPEEDS.threading / wanted), 1);
  preferredVx[passer] *= share;
  preferredVz[passer] *= share;
}
