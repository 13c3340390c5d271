// Where an agent's feet are at a moment, with no memory of the moment before.
//
// Each foot keeps a clock of its own. While the foot is planted its clock stands still, at the moment when the body
// passes over it; in the swing it catches up. The footprint is the agent's place and heading at that clock's time,
// plus an offset from the clips. So a planted foot cannot move, however the path bends or the speed changes.
import { clamp, cubic, lerp, smoothstep, wrap } from "../../core/math/scalar.ts";
import { type Clip, channelAt, FEET, FOOT, FRAMES_A_CYCLE, type Gait } from "../clip.ts";
import { CURVE } from "../curves.ts";
import { STATE, STATE_FOOT } from "../state.ts";
import { FOOTING, findFooting } from "./footing.ts";
import { MOST_SEGMENTS, type Performer, secondsAtPhase, shareOut } from "./performer.ts";
import { frameOf, type Play } from "./timeline.ts";

/** What the feet need of the agent's present, and what they work out for each other. */
export const NOW = { seconds: 0, x: 1, y: 2, z: 3, heading: 4, phase: 5, moving: 6, stretch: 7, size: 8 } as const;

const shares = new Float64Array(MOST_SEGMENTS);
const standing = new Float64Array(6);
const stepping = new Float64Array(6);
const stance = new Float64Array(3);
/** The footing behind and ahead of the left foot, then of the right. */
const footings = new Float64Array(4 * FOOTING.size);
const stepsTaken = new Float64Array(2);

/** How much of the gait shows at a speed: all of it from a slow walk on. */
export function gaitShare({ body, curves, agent }: Performer, seconds: number): number {
  return smoothstep(0, 0.62 * Math.sqrt(body.anatomy.leg), curves.valueAt(agent, CURVE.effort, seconds));
}

export function gaitFrame(clip: Clip, phase: number): number {
  return wrap(phase, (clip.gait as Gait).cycles) * FRAMES_A_CYCLE;
}

/** The standing clips' footprint. A cross-fade between two stances becomes a step with each foot in turn. */
function mixStanding({ timeline: { segments } }: Performer, seconds: number, side: number): void {
  const first = shareOut(shares, segments, seconds, 0.45 * side, 0.55 + 0.45 * side);
  standing.fill(0);
  let spread = 0;
  for (let index = first; index < segments.length; index++) {
    if (shares[index] === 0) continue;
    const { stand } = segments[index];
    const frame = frameOf(stand, seconds);
    for (let channel = 0; channel < 6; channel++)
      standing[channel] += shares[index] * channelAt(stand.clip, FEET[side] + channel, frame);
    spread +=
      shares[index] *
      (channelAt(stand.clip, FEET[side] + FOOT.x, frame) ** 2 + channelAt(stand.clip, FEET[side] + FOOT.z, frame) ** 2);
  }
  const variance = shares[first] < 1 ? Math.max(0, spread - standing[FOOT.x] ** 2 - standing[FOOT.z] ** 2) : 0;
  standing[FOOT.lift] += 0.05 * (variance / (variance + 0.0004));
}

/** The gaits' clock, lift and swerve from their stance. */
function mixStepping({ timeline: { segments } }: Performer, now: Float64Array, side: number): void {
  const first = shareOut(shares, segments, now[NOW.seconds], 0, 1);
  const foot = FEET[side];
  const nearest = Math.round(now[NOW.phase] - side / 2) + side / 2;
  stepping.fill(0);
  for (let index = first; index < segments.length; index++) {
    const share = shares[index];
    if (share === 0) continue;
    const { clip } = segments[index].gait as Play;
    const { stance: planted, cycles } = clip.gait as Gait;
    const frame = gaitFrame(clip, now[NOW.phase]);
    stepping[FOOT.x] += share * (channelAt(clip, foot + FOOT.x, frame) - planted[side][0]);
    stepping[FOOT.z] += share * (channelAt(clip, foot + FOOT.z, frame) - planted[side][1]);
    stepping[FOOT.yaw] += share * (channelAt(clip, foot + FOOT.yaw, frame) - planted[side][2]);
    stepping[FOOT.lift] += share * channelAt(clip, foot + FOOT.lift, frame);
    stepping[FOOT.planted] += share * channelAt(clip, foot + FOOT.planted, frame);
    stepping[FOOT.phase] +=
      share * (channelAt(clip, foot + FOOT.phase, frame) + Math.floor(now[NOW.phase] / cycles) * cycles - nearest);
  }
  stepping[FOOT.phase] += nearest;
}

/** Where the clips put the foot, beside the agent, when its clock shows `clock`. */
function mixStance(performer: Performer, clock: number, side: number): void {
  const { segments, moves } = performer.timeline;
  const { anatomy, stanceMetres, stance: width } = performer.body;
  const moving = moves ? gaitShare(performer, clock) : 0;
  stance[0] = standing[FOOT.x] * (1 - moving);
  stance[1] = standing[FOOT.z] * (1 - moving);
  stance[2] = standing[FOOT.yaw] * (1 - moving);
  if (moving > 0)
    for (let index = shareOut(shares, segments, clock, 0, 1); index < segments.length; index++) {
      const planted = ((segments[index].gait as Play).clip.gait as Gait).stance[side];
      for (let k = 0; k < 3; k++) stance[k] += moving * shares[index] * planted[k];
    }
  stance[0] = stance[0] * anatomy.leg * width + (side ? -stanceMetres : stanceMetres);
  stance[1] *= anatomy.leg;
}

function footingAt(slot: number, performer: Performer, clock: number, side: number): void {
  const { curves, agent, ground, body } = performer;
  mixStance(performer, clock, side);
  const heading = curves.valueAt(agent, CURVE.heading, clock);
  const x = curves.valueAt(agent, CURVE.x, clock) + stance[0] * Math.cos(heading) + stance[1] * Math.sin(heading);
  const z = curves.valueAt(agent, CURVE.z, clock) - stance[0] * Math.sin(heading) + stance[1] * Math.cos(heading);
  findFooting(
    footings,
    slot * FOOTING.size,
    ground,
    body.anatomy.foot,
    x,
    curves.valueAt(agent, CURVE.y, clock),
    z,
    heading + stance[2],
  );
}

function mixFootings(side: number, field: number, progress: number): number {
  return lerp(footings[2 * side * FOOTING.size + field], footings[(2 * side + 1) * FOOTING.size + field], progress);
}

/** Over a slope the foot rises evenly. Over steps it rises early and comes down late, to clear their edges. */
function swingHeight(side: number, progress: number, metres: number): number {
  const rise = mixFootings(side, FOOTING.height, 1) - mixFootings(side, FOOTING.height, 0);
  const stepped = smoothstep(0.02, 0.1, Math.abs(rise - mixFootings(side, FOOTING.slopeAhead, 0.5) * metres));
  const clearing = rise > 0 ? 1 - (1 - progress) ** 6 : progress ** 2.2;
  return mixFootings(side, FOOTING.height, lerp(progress, clearing, stepped));
}

/** How far the foot goes between two clock times, counting a turn on the spot as the distance that its toes cover. */
export function strideBetween({ curves, agent }: Performer, from: number, to: number): number {
  const x = curves.valueAt(agent, CURVE.x, to) - curves.valueAt(agent, CURVE.x, from);
  const z = curves.valueAt(agent, CURVE.z, to) - curves.valueAt(agent, CURVE.z, from);
  return (
    Math.sqrt(x * x + z * z) +
    0.2 * Math.abs(curves.valueAt(agent, CURVE.heading, to) - curves.valueAt(agent, CURVE.heading, from))
  );
}

function placeFoot(state: Float32Array, at: number, performer: Performer, now: Float64Array, side: number): void {
  const { curves, agent, ground, body, timeline } = performer;
  const { leg } = body.anatomy;
  const seconds = now[NOW.seconds];
  const moving = now[NOW.moving];
  let clock = seconds;
  let behind = seconds;
  let ahead = seconds;
  let progress = 0;
  let metres = 0;
  let effort = 0;
  if (timeline.moves) {
    mixStepping(performer, now, side);
    clock = secondsAtPhase(performer, stepping[FOOT.phase], seconds);
    stepsTaken[side] = Math.floor(now[NOW.phase] - side / 2) + side / 2;
    progress = clamp(stepping[FOOT.phase] - stepsTaken[side], 0, 1);
    if (moving < 1 || !ground.level) {
      behind = secondsAtPhase(performer, stepsTaken[side], seconds);
      ahead = secondsAtPhase(performer, stepsTaken[side] + 1, seconds);
      metres = strideBetween(performer, behind, ahead);
    }
    effort = lerp(smoothstep(0, 0.12 * leg, metres), 1, moving);
  } else stepping.fill(0);
  if (moving < 1 || gaitShare(performer, clock) < 1 || !ground.level) mixStanding(performer, seconds, side);

  let height = 0;
  let shift = 0;
  if (!ground.level) {
    footingAt(2 * side, performer, behind, side);
    footingAt(2 * side + 1, performer, ahead, side);
    height = swingHeight(side, progress, metres);
    shift = mixFootings(side, FOOTING.shift, progress);
  }
  mixStance(performer, clock, side);
  const heading = curves.valueAt(agent, CURVE.heading, clock);
  const swerve = effort * Math.min(1, now[NOW.stretch]) * leg;
  const across = stance[0] + stepping[FOOT.x] * swerve + shift * Math.sin(stance[2]);
  const along = stance[1] + stepping[FOOT.z] * swerve + shift * Math.cos(stance[2]);
  const x = curves.valueAt(agent, CURVE.x, clock) - now[NOW.x];
  const z = curves.valueAt(agent, CURVE.z, clock) - now[NOW.z];
  const turn = heading - now[NOW.heading];
  const sine = Math.sin(now[NOW.heading]);
  const cosine = Math.cos(now[NOW.heading]);
  const lift =
    standing[FOOT.lift] * (1 - moving) +
    effort *
      (stepping[FOOT.lift] * Math.min(1, 0.4 + 0.6 * now[NOW.stretch]) +
        0.08 * progress * (1 - progress) * (1 - moving));
  state[at + STATE_FOOT.footprint] = x * cosine - z * sine + across * Math.cos(turn) + along * Math.sin(turn);
  state[at + STATE_FOOT.footprint + 1] = height + lift * leg - now[NOW.y];
  state[at + STATE_FOOT.footprint + 2] = x * sine + z * cosine - across * Math.sin(turn) + along * Math.cos(turn);
  state[at + STATE_FOOT.yaw] = turn + stance[2] + stepping[FOOT.yaw] * moving;
  state[at + STATE_FOOT.turn] = turn;
  state[at + STATE_FOOT.slopeAhead] = ground.level ? 0 : mixFootings(side, FOOTING.slopeAhead, progress);
  state[at + STATE_FOOT.slopeLeft] = ground.level ? 0 : mixFootings(side, FOOTING.slopeLeft, progress);
  state[at + STATE_FOOT.planted] = lerp(standing[FOOT.planted], stepping[FOOT.planted], moving);
  state[at + STATE_FOOT.roll] = lerp(1, clamp(now[NOW.stretch], 0.3, 1.15), moving);
}

function descentOf(side: number): number {
  return Math.max(0, mixFootings(side, FOOTING.height, 0) - mixFootings(side, FOOTING.height, 1));
}

/** The ground under the pelvis: a smooth curve through the heights of the last two footprints and the next two. */
function floorUnderPelvis({ timeline }: Performer, now: Float64Array): number {
  const standingFloor = (mixFootings(0, FOOTING.height, 0) + mixFootings(1, FOOTING.height, 0)) / 2;
  if (!timeline.moves) return standingFloor;
  const older = stepsTaken[0] < stepsTaken[1] ? 0 : 1;
  const newer = 1 - older;
  const u = 2 * (now[NOW.phase] - stepsTaken[newer]);
  const through = cubic(
    mixFootings(older, FOOTING.height, 0),
    mixFootings(newer, FOOTING.height, 0),
    mixFootings(older, FOOTING.height, 1),
    mixFootings(newer, FOOTING.height, 1),
    u,
  );
  const between = (mixFootings(older, FOOTING.height, 0.5 + u / 2) + mixFootings(newer, FOOTING.height, u / 2)) / 2;
  // Going down, the knee gives early, so that the lower foot arrives on a bent leg and does not snap straight.
  return lerp(between, through - 0.24 * lerp(descentOf(older), descentOf(newer), u), now[NOW.moving]);
}

/** Writes both feet, and the floor, into the state that begins at `at`. */
export function placeFeet(state: Float32Array, at: number, performer: Performer, now: Float64Array): void {
  for (let side = 0; side < 2; side++) placeFoot(state, at + STATE.feet + side * STATE_FOOT.size, performer, now, side);
  state[at + STATE.floor] = (performer.ground.level ? 0 : floorUnderPelvis(performer, now)) - now[NOW.y];
}
