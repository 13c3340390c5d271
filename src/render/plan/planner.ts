import { CHANNELS, PELVIS } from "../../animate/clip.ts";
import { bodyRadius, visitBounds } from "../../animate/pose/bounds.ts";
import { poseAgent } from "../../animate/pose/pose.ts";
import { Pose } from "../../animate/pose/skeleton.ts";
import { LONGEST_STATE, STATE, stateEnd } from "../../animate/state.ts";
import type { Batch } from "../../archive/read.ts";
import { windowAt } from "../../archive/records.ts";
import { type Actor, stateOf, Troupe } from "../../archive/troupe.ts";
import { LEVEL_ERRORS_METRES } from "../../character/person/kit-types.ts";
import { upTo } from "../../core/math/scalar.ts";
import { secondsAt } from "../../core/time.ts";
import { type LoadedSet, loadSet } from "../../scene/set.ts";
import { type Setting, UNSEEN } from "../request.ts";
import { SETTINGS, SHUTTER_FRAMES, type Staging } from "../staging.ts";
import { planShadows } from "./cascades.ts";
import { Reach } from "./reach.ts";
import { type Grid, gridOf } from "./tiles.ts";
import { along, viewOf } from "./view.ts";

/** An agent in one pass of a frame. */
export interface Moment {
  /** Where its state begins in the plan's `states`. */
  readonly state: number;
  readonly level: number;
  readonly casterLevel: number;
  readonly cascades: number;
}

export interface PlannedAgent {
  readonly actor: Actor;
  readonly depth: number;
  /** By pass. None where it touches nothing in that pass. */
  readonly moments: readonly (Moment | undefined)[];
  readonly tiles: readonly number[];
}

/** Everyone who can touch a frame, nearest first, and then by ID. */
export interface FramePlan {
  readonly agents: readonly PlannedAgent[];
  readonly states: Float32Array;
}

const POSED_FROM_PIXELS = 150;
const pose = new Pose();
const WIDEST_RADIUS_METRES = 2.6;
const LONGEST_LEG_METRES = 1.4;

function levelFor(errorMetres: number): number {
  let level = LEVEL_ERRORS_METRES.length - 1;
  while (LEVEL_ERRORS_METRES[level] > errorMetres) level--;
  return level;
}

/** Works out what a shot's frames hold, without drawing them. */
export class Planner {
  readonly setting: Setting;
  readonly grid: Grid;
  private readonly reach: Reach;
  /** No agent's body strays further than this from its place. */
  private readonly marginMetres: number;

  private constructor(
    readonly staging: Staging,
    readonly troupe: Troupe,
    readonly set: LoadedSet,
  ) {
    const { samplesAcross, shadowScale } = SETTINGS[staging.quality];
    const view = viewOf(staging.camera);
    const heights = [
      Math.min(0, ...set.pieces.map(({ mesh }) => mesh.lowest)),
      Math.max(0, ...set.pieces.map(({ mesh }) => mesh.highest)),
    ];
    const pieces = set.pieces.map(({ asset, roles }) => ({ hash: asset.hash, roles }));
    this.setting = {
      view,
      shadows: planShadows(view, staging.look, heights, shadowScale),
      look: staging.look,
      samplesAcross,
      floor: heights[0],
      set: pieces,
    };
    this.grid = gridOf(staging.camera.size);
    this.reach = new Reach(this.setting, this.grid);
    const strays = troupe.shelf.clips.flatMap(({ rows, frames }) =>
      upTo(frames + 1).map((row) => Math.hypot(...rows.subarray(row * CHANNELS + PELVIS, row * CHANNELS + PELVIS + 3))),
    );
    this.marginMetres =
      WIDEST_RADIUS_METRES +
      LONGEST_LEG_METRES * (strays.reduce((most, stray) => Math.max(most, stray), 1) + 0.5) +
      (set.ground.level ? 0 : 1.5);
  }

  static async open(staging: Staging, archiveFolder: string): Promise<Planner> {
    const set = await loadSet(staging.set);
    return new Planner(staging, await Troupe.open(archiveFolder, { ...staging, ground: set.ground }), set);
  }

  /** The time of each pass. */
  timesOf(frame: number): number[] {
    const { passes } = SETTINGS[this.staging.quality];
    return upTo(passes).map((pass) => secondsAt(this.staging, frame + SHUTTER_FRAMES * ((pass + 0.5) / passes - 0.5)));
  }

  /** The batches whose bounds can touch the picture at those times. No other is opened. */
  batchesSeen(times: readonly number[]): number[] {
    const { batches, windows } = this.troupe.index;
    const camera = this.setting.view.position;
    return upTo(batches.length).filter((number) =>
      [...new Set(times.map(windowAt))].some((window) => {
        const bounds = batches[number].bounds[window - windows[0]];
        if (!bounds) return true;
        const [x, y, z] = upTo(3).map((axis) => (bounds[axis] + bounds[axis + 3]) / 2 - camera[axis]);
        return this.reach.touches(
          x,
          y,
          z,
          Math.hypot(...upTo(3).map((axis) => bounds[axis + 3] - bounds[axis])) / 2 + 1.5 * this.marginMetres,
        );
      }),
    );
  }

  async plan(frame: number): Promise<FramePlan> {
    const times = this.timesOf(frame);
    const agents: PlannedAgent[] = [];
    const buffer = { states: new Float32Array(2 ** 16), used: 0 };
    for (const batch of await this.troupe.batchesAt(this.batchesSeen(times), times[0], times[times.length - 1]))
      for (let agent = 0; agent < batch.table.ids.length; agent++) {
        const planned = this.planAgent(batch, agent, times, buffer);
        if (planned) agents.push(planned);
      }
    agents.sort((a, b) => a.depth - b.depth || (a.actor.id < b.actor.id ? -1 : 1));
    return { agents, states: buffer.states.subarray(0, buffer.used) };
  }

  /** Marks what one state can touch. A small figure is one sphere; a large one is worth posing, to spare tiles. */
  private markReach({ body, ground }: Actor, states: Float32Array, at: number, pixelsTall: number): boolean {
    const { reach } = this;
    const [sine, cosine] = [Math.sin(states[at + STATE.heading]), Math.cos(states[at + STATE.heading])];
    const mark = (x: number, y: number, z: number, radius: number): void => {
      reach.mark(
        states[at] + x * cosine + z * sine,
        states[at + 1] + y,
        states[at + 2] - x * sine + z * cosine,
        radius,
      );
    };
    reach.nextMoment();
    if (pixelsTall > 0 && pixelsTall < POSED_FROM_PIXELS) {
      const pelvis = at + STATE.pelvis;
      mark(
        states[pelvis],
        states[pelvis + 1],
        states[pelvis + 2],
        bodyRadius(body.anatomy) + (ground.level ? 0 : 0.15 * body.anatomy.height),
      );
    } else {
      poseAgent(pose, states, at, body, this.troupe.shelf.clips);
      visitBounds(pose, body.anatomy, mark);
    }
    return reach.seen || reach.cascades !== 0;
  }

  private planAgent(
    batch: Batch,
    agent: number,
    times: readonly number[],
    buffer: { states: Float32Array<ArrayBuffer>; used: number },
  ): PlannedAgent | undefined {
    const { view, shadows } = this.setting;
    const { reach } = this;
    const middle = (times[0] + times[times.length - 1]) / 2;
    const x = batch.curves.valueAt(agent, 0, middle) - view.position[0];
    const y = batch.curves.valueAt(agent, 1, middle) - view.position[1];
    const z = batch.curves.valueAt(agent, 2, middle) - view.position[2];
    if (!reach.touches(x, y, z, this.marginMetres + 12 * (middle - times[0]))) return undefined;

    const actor = this.troupe.actor(batch, agent);
    const { height } = actor.body.anatomy;
    const depth = along(view.forward, x, y + height / 2, z);
    const pixelMetres = Math.max(view.nearMetres, depth - 0.2 * height) / view.focalPixels;
    const level = levelFor(pixelMetres * SETTINGS[this.staging.quality].errorPixels);
    reach.clear();
    const moments = times.map((seconds): Moment | undefined => {
      if (buffer.used + LONGEST_STATE > buffer.states.length) {
        const grown = new Float32Array(buffer.states.length * 2);
        grown.set(buffer.states);
        buffer.states = grown;
      }
      const { states, used: at } = buffer;
      stateOf(states, at, actor, seconds, view.position, level);
      if (!this.markReach(actor, states, at, (height * view.focalPixels) / depth)) return undefined;
      buffer.used = stateEnd(states, at);
      // A shadow is a soft outline, so its caster may stray by more than a texel of the finest map that it is in.
      const finest = shadows.cascades[31 - Math.clz32(reach.cascades & -reach.cascades)];
      const casterLevel = finest ? Math.max(level, levelFor((2.2 * finest.metres) / shadows.texels)) : level;
      return { state: at, level: reach.seen ? level : UNSEEN, casterLevel, cascades: reach.cascades };
    });
    return moments.some(Boolean) ? { actor, depth, moments, tiles: [...reach.tiles] } : undefined;
  }
}
