// A shot from above, drawn without a browser.

import { existsSync } from "node:fs";
import { extname, join, resolve } from "node:path";
import { isPresent, SAMPLES_A_SECOND } from "../../animate/curves.ts";
import { InputError } from "../../core/errors.ts";
import { crowdOf, idMatcher } from "../../core/id-patterns.ts";
import { LIMITS } from "../../core/limits.ts";
import { percentile, upTo } from "../../core/math/scalar.ts";
import { randomAt } from "../../core/random.ts";
import { publish } from "../../core/storage/files.ts";
import { sharp } from "../../core/system/sharp.ts";
import { counted } from "../../core/text.ts";
import { type Clock, nearestFrame, secondsAt } from "../../core/time.ts";
import type { DirectedAgent, SampleRange } from "../../direct/agent.ts";
import type { AgentPlan } from "../../direct/agent-plan.ts";
import { storyOf } from "../../direct/behaviour/story.ts";
import { type Collision, findCollisions } from "../../direct/collisions/collisions.ts";
import { findVehicleCollisions } from "../../direct/collisions/vehicles.ts";
import { encodeStandGlb } from "../../populate/seats/stand-mesh.ts";
import { buildStandMeshes } from "../../populate/seats/stands.ts";
import { drawTopView, type TopView, type TopViewAgent } from "../../render/top-view/draw.ts";
import type { StateBars } from "../../render/top-view/states.ts";
import { Viewport, viewOf } from "../../render/top-view/viewport.ts";
import { cameraAt } from "../../scene/camera/camera.ts";
import { bakePaths } from "../../scene/paths/path.ts";
import { toGroundPoint } from "../../scene/places.ts";
import { inBox } from "../../scene/regions.ts";
import { loadSetMesh } from "../../scene/set-mesh.ts";
import type { Box } from "../../scene/sites.ts";
import { type LoadedShot, parseShotFrames } from "../../shot/load.ts";
import type { Listeners } from "../api.ts";
import { withShotProtected } from "../guard/named-files.ts";
import { checkOwner, type OwnerClaim, recordOwner } from "../guard/owner.ts";
import { publishPicture } from "../guard/single-files.ts";
import { prepareAndWarn } from "../job/for-command.ts";
import { framesOfJob } from "../job/job.ts";
import { directShot } from "../stages/2-direct.ts";
import { finishTrajectories } from "../stages/4-edit.ts";

export interface PlanOptions extends Pick<Listeners, "onWarning"> {
  /** A `.png` or `.svg` file, or a `.glb` for the stands. By default `plan.png` in the output folder. */
  readonly output?: string;
  readonly out?: string;
  /** The frames whose paths and collisions are drawn. */
  readonly frames?: string;
  /** The frame whose people, density and camera are drawn. By default the first. */
  readonly frame?: number;
  readonly agents?: readonly string[];
  readonly view?: Box;
  /** Pixels along the longer side. */
  readonly size?: number;
  /** Metres above which the set and its people are cut away. */
  readonly below?: number;
  readonly ids?: boolean;
}

export interface PlanResult {
  readonly file: string;
  readonly agents: number;
  /** People a square metre, at the densest place in view. */
  readonly densest: number;
  readonly collisions: readonly { agents: string[]; frame: number; x: number; z: number }[];
}

/** More tracks than this would merge into one blot. */
const MAX_TRACKS = 3000;
const MAX_LABELS = 5000;
const MAX_STATE_BARS = 12;
const POINTS_A_TRACK = 300;

function sampleAgents(
  agents: readonly DirectedAgent[],
  [first, last]: SampleRange,
  now: number,
): (TopViewAgent & { y: number })[] {
  const movers = agents.filter(({ program }) => program.pace).length;
  const stride = Math.ceil((last - first + 1) / POINTS_A_TRACK);
  const samples = upTo(Math.ceil((last - first) / stride) + 1).map((i) => Math.min(last, first + i * stride));
  return agents.map(({ id, program, present, trajectory, vehicle }) => {
    const [x, y, z, heading] = trajectory(now, now).curves.map(([value]) => value);
    const [xs, , zs] = program.pace && randomAt(0, id) * movers < MAX_TRACKS ? trajectory(first, last).curves : [];
    const shown = xs ? samples.filter((sample) => isPresent(present, sample / SAMPLES_A_SECOND)) : [];
    const track = shown.map((sample) => ({ x: xs[sample - first], z: zs[sample - first] }));
    return { id, y, track, vehicle, now: isPresent(present, now / SAMPLES_A_SECOND) ? { x, z, heading } : undefined };
  });
}

/** Writes the meshes of the shot's tiers, for a set to be built around. */
export async function writeStands(loaded: LoadedShot, file: string): Promise<void> {
  const parts = buildStandMeshes(loaded, true);
  if (parts.length === 0)
    throw new InputError(undefined, "A .glb plan holds the shot's tiers, and it has none.", "Write a .png or .svg.");
  await withShotProtected(loaded, async () => publish(file, await encodeStandGlb(parts)));
}

/**
 * Writes the plan. `owner` is given when the plan has its default name, and it then replaces only the same shot's plan.
 */
async function publishPlan(
  svg: string,
  file: string,
  owner?: Pick<OwnerClaim, "out" | "name" | "source">,
): Promise<void> {
  if (extname(file).toLowerCase() === ".svg") return publish(file, svg);
  const claim: OwnerClaim | undefined = owner && { ...owner, kind: "shot", result: "plan" };
  if (claim && existsSync(file)) await checkOwner(claim, file, "name a file with -o");
  const png = await sharp(Buffer.from(svg), { unlimited: true }).png().toBuffer();
  await publishPicture({ file, isNamed: !claim }, png, "a plan");
  if (claim) await recordOwner(claim);
}

export function planShot(loaded: LoadedShot, options: PlanOptions): Promise<PlanResult> {
  return withShotProtected(loaded, () => writePlan(loaded, options));
}

const flagError = (problem: string, remedy: string): InputError => new InputError(undefined, problem, remedy);

function checkPicture(output: string | undefined, size: number): void {
  if (output !== undefined && !/\.(png|svg)$/i.test(output))
    throw flagError(`A plan cannot be written as ${output}.`, "End its name with .png or .svg.");
  if (size < 200 || size > LIMITS.pixelsAcross)
    throw flagError(`--size is ${size}.`, `Give 200 to ${LIMITS.pixelsAcross} pixels.`);
}

function selectByPattern(
  agents: readonly DirectedAgent[],
  patterns: readonly string[] | undefined,
): readonly DirectedAgent[] {
  if (!patterns) return agents;
  const matches = idMatcher(patterns);
  const selected = agents.filter(({ id }) => matches(id));
  if (selected.length > 0) return selected;
  throw flagError(`No agent matches ${patterns}.`, "Write IDs as CROWD/TOKEN, or CROWD/*.");
}

function groupByCrowd(agents: readonly TopViewAgent[]): Map<string, TopViewAgent[]> {
  const crowds = new Map<string, TopViewAgent[]>();
  for (const agent of agents) {
    const crowd = crowdOf(agent.id);
    if (!crowds.get(crowd)?.push(agent)) crowds.set(crowd, [agent]);
  }
  return crowds;
}

/** The collisions that any of the agents that are shown takes part in, in order of time. */
function listCollisions(
  collisions: readonly Collision[],
  shown: readonly TopViewAgent[],
  clock: Clock,
): PlanResult["collisions"] {
  const ids = new Set(shown.map(({ id }) => id));
  return collisions
    .filter(({ a, b }) => ids.has(a) || ids.has(b))
    .map(({ a, b, seconds, x, z }) => ({
      agents: [a, b].sort(),
      frame: nearestFrame(clock, seconds),
      x: Math.round(x * 100) / 100,
      z: Math.round(z * 100) / 100,
    }))
    .sort((a, b) => a.frame - b.frame);
}

/**
 * A view of the agents and their tracks. Unless only some agents were asked for, it takes in the camera and obstacles
 * too.
 */
function fitView({ camera, seconds, obstacles }: TopView, shown: readonly TopViewAgent[], isSelection: boolean): Box {
  const [x, , z] = cameraAt(camera, seconds[1]).position;
  const spots = shown.flatMap(({ now, track }) => (now ? [now, ...track] : track));
  if (spots.length === 0)
    return viewOf([
      { x, z },
      { x: 0, z: 0 },
    ]);
  return viewOf(isSelection ? spots : [...spots, { x, z }, ...obstacles.flat()]);
}

/** The changes of state of the first few agents that are shown and have any. */
function listStates(
  plans: readonly AgentPlan[],
  shown: readonly TopViewAgent[],
  clock: Clock,
  last: number,
): StateBars["agents"] {
  const ids = new Set(shown.map(({ id }) => id));
  return plans
    .filter(({ agent, history }) => history.visits?.length && ids.has(agent.id))
    .slice(0, MAX_STATE_BARS)
    .map((plan) => ({
      id: plan.agent.id,
      changes: storyOf(plan, clock, last).flatMap(({ frame, state, text }) =>
        state === undefined ? [] : { frame, state, cause: text },
      ),
    }));
}

function checkLabelCount(shown: readonly TopViewAgent[], view: Box): void {
  const count = shown.filter(({ now }) => now && inBox(view, now.x, now.z)).length;
  if (count > MAX_LABELS)
    throw flagError(
      `--ids would label ${counted(count, "agent")}.`,
      `Narrow it to ${MAX_LABELS} with --view or --agents.`,
    );
}

async function writePlan(loaded: LoadedShot, options: PlanOptions): Promise<PlanResult> {
  const { shot, errorAt } = loaded;
  const { size = 1600, below = Number.POSITIVE_INFINITY, ids = false } = options;
  checkPicture(options.output, size);
  const { job } = await prepareAndWarn(loaded, { ...options, movie: false });
  const frames = framesOfJob(job);
  const from = frames[0];
  const to = frames[frames.length - 1];
  const [frame] = parseShotFrames(options.frame ?? from, shot, (problem, remedy) =>
    flagError(`--frame: ${problem}`, remedy),
  );
  const sampleAt = (each: number): number => Math.round(secondsAt(shot, each) * SAMPLES_A_SECOND);
  const cut: SampleRange = [sampleAt(from), sampleAt(to)];
  const now = sampleAt(frame);
  const { agents, plans } = await finishTrajectories(
    job.direct,
    [Math.min(cut[0], now), Math.max(cut[1], now)],
    errorAt,
  );

  const shown = sampleAgents(selectByPattern(agents, options.agents), cut, now).filter(({ y }) => y < below);
  const heights = shown.map(({ y }) => y);
  const collisions = listCollisions(
    [...findCollisions(agents, cut), ...findVehicleCollisions(agents, cut)],
    shown,
    shot,
  );
  const topView: TopView = {
    title: `${shot.name} at frame ${frame}, with paths from ${from} to ${to}`,
    meshes: await Promise.all(job.renderSpec.set.map(async ({ asset }) => (await loadSetMesh(asset)).positions)),
    ceiling: below,
    obstacles: shot.obstacles.map((corners) => corners.map(toGroundPoint)),
    crossings: Object.values(shot.crossings).map(({ area }) => area.map(toGroundPoint)),
    paths: bakePaths(shot.paths, errorAt),
    crowds: groupByCrowd(shown),
    collisions,
    stations: Object.values((await directShot(job.direct, errorAt)).scene.furniture?.stations ?? {}).flat(),
    states: { frames: [from, to], agents: listStates(plans, shown, shot, to) },
    camera: job.renderSpec.camera,
    seconds: [secondsAt(shot, from), secondsAt(shot, frame), secondsAt(shot, to)],
    floor: heights.length > 0 ? percentile(heights, 0.5) : 0,
  };
  const view = options.view ?? fitView(topView, shown, options.agents !== undefined);
  if (ids) checkLabelCount(shown, view);

  const { svg, densest } = await drawTopView(new Viewport(view, size), topView, ids);
  const file = resolve(options.output ?? join(job.out, "plan.png"));
  const owner = options.output === undefined ? { out: job.out, name: shot.name, source: loaded.file } : undefined;
  await publishPlan(svg, file, owner);
  return { file, agents: shown.length, densest: Math.round(densest * 10) / 10, collisions };
}
