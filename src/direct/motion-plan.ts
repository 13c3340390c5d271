// How one agent moves, as far as that can be known without simulating. The simulation sees no more of an agent than
// this.

import type { Program } from "../animate/timeline/program.ts";
import { EVERYONE } from "../character/cast.ts";
import type { CastPhysique } from "../character/casting/physique.ts";
import { personAddress } from "../character/casting/stature.ts";
import { idMatcher } from "../core/id-patterns.ts";
import { weakMemo } from "../core/memo.ts";
import type { Address } from "../core/random.ts";
import { SEAT_FLOOR } from "../scene/ground.ts";
import { isSeated } from "../shot/schema/placing.ts";
import type { MovingAgent } from "./agent.ts";
import type { ForcedState } from "./behaviour/forced.ts";
import { type Carrier, hasCarriers, type Travels } from "./carrying.ts";
import { agentAddress, chooseBaseClip, chooseCharacter, chooseOpeningClip } from "./choices.ts";
import type { MotionCrowd, SimulationInput } from "./input.ts";
import { mayMove, openingMoveOf } from "./moves.ts";
import { naturalPaceOf, type Pace } from "./pace.ts";
import type { Pairs } from "./pairs.ts";
import type { SceneContext } from "./scene.ts";
import { type FrozenPath, trackOf, wasSeated } from "./spawning/frozen.ts";
import type { Spawn } from "./spawning/spawn.ts";
import { quantise, replay } from "./trajectories/codec.ts";
import { planMovingRoute, planStandingRoute } from "./trajectories/plan-route.ts";
import { type Route, sampleRoute } from "./trajectories/route.ts";
import { type Firing, timedFirings } from "./triggers/firings.ts";

export interface MotionPlan extends Pick<Spawn, "spawnSeconds" | "groupId" | "frozen" | "seat"> {
  /** The track of a `steered` agent is only the line that it would take if it were alone. */
  readonly agent: MovingAgent;
  readonly crowd: MotionCrowd;
  readonly address: Address;
  readonly character: string | null;
  /** `sampleStature` makes its sex, age, height and build from these two. */
  readonly person: Address;
  readonly physique: CastPhysique;
  readonly route: Route;
  /** Only an agent that may move by its own power has one. */
  readonly pace?: Pace;
  /** Whether it is meant to walk or to run. An agent that never moves has none. */
  readonly gait?: Program["pace"];
  /** The clip that lies under its timeline. */
  readonly baseClip: string;
  /** Whether the simulation decides its track. */
  readonly steered: boolean;
  /** Only an agent that a clip may carry has one. */
  readonly carrier?: Carrier;
  /** Whether it is placed on a seat from which it may get up, and whether it may sit on any seat for a time. */
  readonly rises: boolean;
  readonly maySit: boolean;
  readonly pairs: Pairs;
  /** Metres a second, where its crowd has `speed: clip`. */
  readonly clipSpeed?: number;
  /** The states that edits put it in. */
  readonly forced?: readonly ForcedState[];
  /** When its timed triggers fire. */
  readonly firings: readonly Firing[];
  /** Whether edits have put this frozen agent elsewhere, so that nobody need avoid it here. */
  readonly displaced?: boolean;
}

/** With `avoid: false`, a line that nothing can bend is traced and not simulated. */
function isSteered({ obstacles, set }: SimulationInput, crowd: MotionCrowd): boolean {
  if (crowd.emit || mayMove({ ...crowd, move: undefined })) return true;
  if (crowd.move && isSeated(crowd.place)) return true;
  if (!crowd.move) return false;
  const { avoid = true, seek, follow, flee, wander, press, flock, queue, groups } = crowd.move;
  const walled = obstacles.length > 0 || (seek !== undefined && set.length > 0);
  return Boolean(avoid || walled || follow?.includes("/") || flee || wander || press || flock || queue || groups);
}

const carriesIn = weakMemo((travels: Travels) => weakMemo((crowd: MotionCrowd) => hasCarriers(crowd, travels)));

const partnersSought = weakMemo((crowds: SimulationInput["crowds"]) =>
  idMatcher(
    Object.values(crowds).flatMap(({ states = {} }) => Object.values(states).flatMap(({ meet }) => meet ?? [])),
  ),
);

/** Someone frozen on a seat for good stays there, whatever their crowd has been told since. */
const staysSeated = ({ seat, frozen }: Spawn, crowd: MotionCrowd): boolean =>
  seat !== undefined && !(frozen ? wasSeated(frozen) : mayMove(crowd));

const usesSeats = ({ stations }: SimulationInput, { states = {} }: MotionCrowd): boolean =>
  Object.values(states).some(({ use }) => use !== undefined && isSeated(stations[use] ?? {}));

/** A path that was frozen without its clips' travel stays as it is, and so do those clips. */
const isCarriable = (
  { legs, crowds, travels }: SimulationInput,
  { id, crowd, seat, trajectory, frozen }: Spawn,
): boolean =>
  id in legs && carriesIn(travels)(crowds[crowd]) && !seat && !trajectory && (!frozen || frozen.carried === true);

type Travel = Pick<MotionPlan, "route" | "pace" | "gait" | "steered">;

/** Works out how an agent gets about: on an imported track, by its crowd's move, or only if a trigger moves it. */
function planTravel(
  input: SimulationInput,
  spawn: Spawn,
  { crowd, address, character }: Pick<MotionPlan, "crowd" | "address" | "character">,
  scene: SceneContext,
): Travel {
  if (spawn.trajectory)
    return { route: planStandingRoute(spawn, crowd, undefined, scene), gait: "walk", steered: false };
  if (staysSeated(spawn, crowd)) return { route: planStandingRoute(spawn, crowd, undefined, scene), steered: false };
  const drives = crowd.move !== undefined && input.physiques[character ?? EVERYONE].vehicle !== undefined;
  const steered =
    drives || isSteered(input, crowd) || isCarriable(input, spawn) || partnersSought(input.crowds)(spawn.id);
  const move = spawn.seat ? undefined : openingMoveOf(crowd);
  if (!move && !steered) return { route: planStandingRoute(spawn, crowd, undefined, scene), steered };
  const pace = naturalPaceOf(input, spawn.id, character);
  if (!move) return { route: planStandingRoute(spawn, crowd, pace, scene), pace, gait: "walk", steered };
  const openingClip = chooseOpeningClip(spawn, crowd, address);
  const mover = { move, pace, openingClip, clipSpeed: input.clipSpeeds[spawn.id] };
  const { route, runs } = planMovingRoute(spawn, crowd, mover, scene);
  return { route, pace, gait: runs ? "run" : "walk", steered };
}

function createMovingAgent(spawn: Spawn, route: Route, scene: SceneContext): MovingAgent {
  const { id, x, y, z, spawnSeconds } = spawn;
  const ground = spawn.seat ? SEAT_FLOOR : scene.ground;
  const trajectory = spawn.trajectory ?? ((first, last) => sampleRoute(route, scene.paths, ground, first, last));
  return {
    id,
    start: { x, y, z, heading: route.heading },
    present: spawnSeconds === undefined ? spawn.present : [spawnSeconds, null],
    trajectory: (first, last) => quantise(trajectory(first, last)),
  };
}

/** Puts an agent on its frozen path. One that moves is steered on from the ends of that path. */
function withFrozenPath(plan: MotionPlan, frozen: FrozenPath): MotionPlan {
  const trajectory = replay(trackOf(frozen), frozen.samples[0]);
  return {
    ...plan,
    frozen,
    gait: frozen.pace ?? plan.gait,
    steered: plan.steered || plan.route.speeds !== undefined,
    agent: { id: plan.agent.id, start: frozen.start, present: frozen.present, trajectory },
  };
}

export function planMotion(input: SimulationInput, spawn: Spawn, scene: SceneContext): MotionPlan {
  const crowd = input.crowds[spawn.crowd];
  const address = agentAddress(input.seed, spawn.id);
  const character = chooseCharacter(spawn, crowd, address);
  const { route, pace, gait, steered } = planTravel(input, spawn, { crowd, address, character }, scene);
  const physique = input.physiques[character ?? EVERYONE];
  const runsByDefault = gait === "run" && (spawn.play ?? crowd.play) === undefined;
  const baseClip = runsByDefault ? "run" : chooseBaseClip(spawn, crowd, address);
  const nextClip = openingMoveOf(crowd) ? baseClip : "idle";
  const rises = spawn.seat !== undefined && !staysSeated(spawn, crowd);
  const plan: MotionPlan = {
    agent: createMovingAgent(spawn, route, scene),
    crowd,
    address,
    character,
    person: personAddress(physique, input.seed, spawn.id),
    physique,
    route,
    pace,
    gait,
    steered,
    baseClip,
    carrier: isCarriable(input, spawn)
      ? { travels: input.travels, legMetres: input.legs[spawn.id], nextClip }
      : undefined,
    rises,
    maySit: rises || usesSeats(input, crowd),
    pairs: input.pairs,
    clipSpeed: input.clipSpeeds[spawn.id],
    firings: timedFirings(crowd.triggers, address, spawn, input),
    spawnSeconds: spawn.spawnSeconds,
    groupId: spawn.groupId,
    seat: spawn.seat,
  };
  return spawn.frozen ? withFrozenPath(plan, spawn.frozen) : plan;
}
