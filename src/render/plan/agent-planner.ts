import { type AnimatedAgent, evaluateRoughState, evaluateState } from "../../animate/crowd/agent.ts";
import type { CrowdEvaluator } from "../../animate/crowd/evaluator.ts";
import { bodyRadius, visitBounds } from "../../animate/pose/bounds.ts";
import { poseAgent } from "../../animate/pose/pose.ts";
import { posePool } from "../../animate/pose/skeleton.ts";
import { longestState, STATE, stateEnd } from "../../animate/state.ts";
import type { Batch } from "../../archive/batch.ts";
import { templateOf } from "../../character/cast.ts";
import type { VehicleSize } from "../../character/casting/physique.ts";
import { VEHICLE_COARSENESS } from "../../character/vehicles/kinds.ts";
import { power } from "../../core/math/power.ts";
import { clamp, smoothstep } from "../../core/math/scalar.ts";
import { secondsAt } from "../../core/time.ts";
import { project } from "../../scene/camera/camera.ts";
import { boxOf, boxRadius } from "../proxy.ts";
import { type FrameSetup, FULL_SAMPLE_MASK, IMPOSTOR_LEVEL, SHADOW_ONLY, type View } from "../request.ts";
import { QUALITY_SETTINGS, type RenderSpec } from "../spec.ts";
import { createPixelSizer, crossFadeMask, faceGainFor, levelFor } from "./detail.ts";
import type { Impostor, ImpostorCache } from "./impostor-cache.ts";
import { TileBinner } from "./tile-binner.ts";
import type { Grid } from "./tiles.ts";
import { planTimeSamples, type TimeSample, type TimeSamples, viewsOf } from "./time-samples.ts";
import { dot3 } from "./view.ts";

/** An agent at one instant of a frame. The fields are those of `INSTANCE`. */
export interface AgentInstance {
  readonly pass: number;
  readonly sample: number;
  /** Where its states begin in the plan's `states`. */
  readonly state: number;
  readonly later: number;
  readonly level: number;
  readonly casterLevel: number;
  readonly shadowMask: number;
  readonly sampleMask: number;
}

export interface PlannedAgent {
  /** This has an impostor's stock body if every instance is an impostor. */
  readonly animated: AnimatedAgent;
  /**
   * Present if any instance is an impostor. Such an instance has `IMPOSTOR_LEVEL` as its `casterLevel`, even if only
   * its shadow shows.
   */
  readonly impostorRecord: readonly number[] | undefined;
  readonly depth: number;
  readonly instances: readonly AgentInstance[];
  readonly tiles: readonly number[];
}

/** How large and how blurred an agent is in the picture. */
interface ScreenSize {
  /** Metres along the view axis. */
  readonly depth: number;
  /** The width of a pixel at the agent. */
  readonly pixelMetres: number;
  /** How far a mesh of an agent of the usual size may deviate from the true surface. */
  readonly errorMetres: number;
  /** The length of its streak, from the camera, the lens and its own limbs. */
  readonly blurPixels: number;
}

/** An agent whose instances are being planned. */
interface AgentDraft extends ScreenSize {
  readonly batch: Batch;
  readonly agent: number;
  readonly impostor: Impostor | null;
  /** How many times larger its levels' errors are than a usual person's. At least 1. */
  readonly bulk: number;
  readonly faceGain: number;
  readonly instances: AgentInstance[];
}

const POSED_FROM_PIXELS = 150;
/** With more blur than this, one instant for each slice would show as steps, so each sample gets its own. */
const PER_SAMPLE_BLUR_PIXELS = 12;
/** Estimates the speed of a swinging foot from that of the body. */
const limbSpeed = (metresASecond: number): number => 1.2 + 2.2 * metresASecond;
/** Detail is chosen before an agent's body is known, so everyone is taken to be this tall before edits. */
const USUAL_HEIGHT_METRES = 1.7;
const bulkOf = (scale: number, vehicle?: VehicleSize): number => (vehicle ? scale * VEHICLE_COARSENESS : scale);
const poseOf = posePool();

/** Culls agents for one frame, and plans the instances, detail levels and tiles of those that are left. */
export class AgentPlanner {
  private buffer = new Float32Array(2 ** 16);
  private used = 0;
  private readonly binner: TileBinner;
  private readonly seconds: number;
  /** 0 if the frame has no motion blur. */
  private readonly shutterSeconds: number;
  private readonly pixelMetresAt: ReturnType<typeof createPixelSizer>;
  /** Every view of the frame that differs by more than a shift within the pixel. */
  private readonly views: readonly View[];
  private readonly allShadowViewers: readonly (readonly View[])[];
  private readonly timeSamples: TimeSamples;

  constructor(
    private readonly spec: RenderSpec,
    private readonly evaluator: CrowdEvaluator,
    private readonly impostors: ImpostorCache,
    private readonly setup: FrameSetup,
    grid: Grid,
    frame: number,
  ) {
    const { slices, midFrame, shadows, origin } = setup;
    this.seconds = secondsAt(spec, frame);
    this.shutterSeconds = slices.length > 1 ? spec.camera.shutterSeconds : 0;
    this.binner = new TileBinner(setup, grid);
    this.pixelMetresAt = createPixelSizer(spec.camera, this.seconds, origin, midFrame.view);
    this.views = viewsOf(setup, [midFrame, ...slices.flatMap((slice) => [slice, ...slice.samples])]);
    this.allShadowViewers = [...shadows.cascades, ...shadows.lampMaps].map(() => this.views);
    this.timeSamples = planTimeSamples(spec, setup, frame);
  }

  get states(): Float32Array {
    return this.buffer.subarray(0, this.used);
  }

  /** Whether a sphere in the world can touch the frame. */
  touches(x: number, y: number, z: number, radius: number): boolean {
    const { binner, views } = this;
    const { origin } = this.setup;
    binner.drawViews = views;
    binner.shadowViewers = this.allShadowViewers;
    return binner.touches(x - origin[0], y - origin[1], z - origin[2], radius);
  }

  /** Bins one state into tiles. A small figure is bounded by one sphere, and a large one is posed for a tighter fit. */
  private binState({ body, ground }: AnimatedAgent, at: number, small: boolean): void {
    const { binner, buffer: states } = this;
    const sine = Math.sin(states[at + STATE.heading]);
    const cosine = Math.cos(states[at + STATE.heading]);
    const mark = (x: number, y: number, z: number, radius: number): void => {
      binner.mark(
        states[at] + x * cosine + z * sine,
        states[at + 1] + y,
        states[at + 2] - x * sine + z * cosine,
        radius,
      );
    };
    const pelvis = at + STATE.pelvis;
    binner.beginInstance();
    if (this.setup.proxy) {
      const box = boxOf(body.anatomy, states, at);
      mark(states[pelvis], box.height / 2, states[pelvis + 2], boxRadius(box));
    } else if (small) {
      const radius = bodyRadius(body.anatomy) + (ground.level ? 0 : 0.15 * body.anatomy.height);
      mark(states[pelvis], states[pelvis + 1], states[pelvis + 2], radius);
    } else {
      const pose = poseOf(body.anatomy.rig);
      poseAgent(pose, states, at, body, this.evaluator.clipTable.clips);
      visitBounds(pose, body.anatomy, mark);
    }
  }

  private addState(animated: AnimatedAgent, seconds: number, level: number, faceGain: number): number {
    const at = this.used;
    if (at + longestState(animated.body.anatomy.rig) > this.buffer.length) {
      const grown = new Float32Array(this.buffer.length * 2);
      grown.set(this.buffer);
      this.buffer = grown;
    }
    if (level === IMPOSTOR_LEVEL) evaluateRoughState(this.buffer, at, animated, seconds, this.setup.origin);
    else evaluateState(this.buffer, at, animated, seconds, this.setup.origin, level, faceGain);
    this.used = stateEnd(this.buffer, at);
    return at;
  }

  /** The width in pixels over which the camera's motion and its depth of field spread a point. */
  private cameraBlurPixels(point: readonly number[]): number {
    if (!this.setup.cameraBlurs) return 0;
    const middle = project(this.setup.midFrame.view, point);
    if (middle.depth < 1) return Number.POSITIVE_INFINITY;
    const offsets = this.setup.slices
      .map(({ view }) => project(view, point))
      .map(({ x, y }) => Math.hypot(x - middle.x, y - middle.y));
    return 2 * Math.max(...offsets);
  }

  /** How far an agent moves while the shutter is open. */
  private travelMetres({ curves }: Batch, agent: number): number {
    if (this.shutterSeconds === 0) return 0;
    const opens = this.seconds - this.shutterSeconds / 2;
    const closes = this.seconds + this.shutterSeconds / 2;
    return Math.hypot(
      ...[0, 1, 2].map((axis) => curves.valueAt(agent, axis, closes) - curves.valueAt(agent, axis, opens)),
    );
  }

  /** Measures an agent that stands at that place in the world. */
  private measure(
    worldX: number,
    worldY: number,
    worldZ: number,
    scale: number,
    travel: number,
    vehicle: VehicleSize | undefined,
  ): ScreenSize {
    const { shutterSeconds } = this;
    const { origin, midFrame } = this.setup;
    const height = scale * (vehicle?.height ?? USUAL_HEIGHT_METRES);
    const x = worldX - origin[0];
    const y = worldY + height / 2 - origin[1];
    const z = worldZ - origin[2];
    const pixelMetres = this.pixelMetresAt(x, y, z, vehicle ? (scale * vehicle.length) / 2 : 0.2 * height);
    const cameraBlur = this.cameraBlurPixels([x, y, z]);
    const limbBlur = shutterSeconds && (shutterSeconds * limbSpeed(travel / shutterSeconds)) / pixelMetres;
    // An agent that the camera blurs needs less detail.
    const tolerance = Number.isFinite(cameraBlur) ? clamp(cameraBlur / 5, 1, 4) : 1;
    return {
      depth: dot3(midFrame.view.forward, x, y, z),
      pixelMetres,
      // Levels' errors are measured on a body of the usual size, and a giant's are larger in proportion.
      errorMetres: (pixelMetres * QUALITY_SETTINGS[this.spec.quality].errorPixels * tolerance) / bulkOf(scale, vehicle),
      blurPixels: 3 * cameraBlur + limbBlur,
    };
  }

  /**
   * Plans one agent, or returns nothing if it cannot affect the frame. Before any edit enlarges it, all of its body must
   * lie within `marginMetres` of its place.
   */
  plan(batch: Batch, agent: number, marginMetres: number): PlannedAgent | undefined {
    const { seconds, setup } = this;
    if (!batch.isPresent(agent, seconds)) return undefined;
    const x = batch.curves.valueAt(agent, 0, seconds);
    const y = batch.curves.valueAt(agent, 1, seconds);
    const z = batch.curves.valueAt(agent, 2, seconds);
    const travel = this.travelMetres(batch, agent);
    const scale = Math.max(1, batch.programOf(agent).recast?.scale ?? 1);
    if (!this.touches(x, y, z, scale * marginMetres + travel)) return undefined;

    const { vehicle } = templateOf(this.evaluator.assets, batch.characterOf(agent)).physique;
    const { depth, pixelMetres, errorMetres, blurPixels } = this.measure(x, y, z, scale, travel, vehicle);
    const wantsImpostor = (this.spec.level ?? levelFor(errorMetres)) === IMPOSTOR_LEVEL && !setup.proxy;
    const impostor = wantsImpostor ? this.impostors.get(batch, agent, setup) : null;
    const faceGain = setup.proxy ? 0 : faceGainFor(errorMetres);
    const instances: AgentInstance[] = [];
    this.binner.clear();
    this.addInstances({
      batch,
      agent,
      impostor,
      bulk: bulkOf(scale, vehicle),
      depth,
      pixelMetres,
      errorMetres,
      blurPixels,
      faceGain,
      instances,
    });
    if (instances.length === 0) return undefined;

    const impostorCount = instances.filter(({ casterLevel }) => casterLevel === IMPOSTOR_LEVEL).length;
    return {
      animated:
        impostor && impostorCount === instances.length ? impostor.animated : this.evaluator.resolveAgent(batch, agent),
      impostorRecord: impostorCount > 0 ? impostor?.impostorRecord : undefined,
      depth,
      instances,
      tiles: this.binner.tiles.slice(),
    };
  }

  /** Chooses a detail level for each time sample, and adds an instance at it, or two while levels cross-fade. */
  private addInstances(draft: AgentDraft): void {
    const { errorMetres } = draft;
    const fixedLevel = this.spec.level;
    const coarsest = draft.impostor ? IMPOSTOR_LEVEL : IMPOSTOR_LEVEL - 1;
    // Large figures are few and draw the eye, so their detail is biased further.
    const octaves = 1 - 0.6 * smoothstep(0.002, 0.007, draft.pixelMetres);
    const isSplit = draft.blurPixels > PER_SAMPLE_BLUR_PIXELS && this.setup.slices.length > 1;
    for (const timeSample of isSplit ? this.timeSamples.split : this.timeSamples.whole) {
      const level = Math.min(coarsest, fixedLevel ?? levelFor(errorMetres / power(2, octaves * timeSample.detailBias)));
      const fades = timeSample.fades && fixedLevel === undefined;
      const sampleMask = fades ? crossFadeMask(errorMetres, level) : FULL_SAMPLE_MASK;
      this.addInstance(draft, timeSample, level, sampleMask, true);
      if (sampleMask !== FULL_SAMPLE_MASK)
        this.addInstance(draft, timeSample, level - 1, FULL_SAMPLE_MASK ^ sampleMask, false);
    }
  }

  /** A shadow is a soft outline, so its caster may deviate by about two texels of the finest map that it is drawn in. */
  private casterLevelOf({ pixelMetres, bulk }: AgentDraft, level: number, shadowMask: number): number {
    if (shadowMask === 0) return level;
    const { cascades, texels } = this.setup.shadows;
    const finest = cascades[31 - Math.clz32(shadowMask & -shadowMask)];
    const errorMetres = finest ? (2.2 * finest.metres) / texels : 3 * pixelMetres;
    return Math.max(level, Math.min(IMPOSTOR_LEVEL - 1, levelFor(errorMetres / bulk)));
  }

  /** Evaluates and bins one instance. It adds nothing if neither the agent nor its shadow shows. */
  private addInstance(
    draft: AgentDraft,
    timeSample: TimeSample,
    level: number,
    sampleMask: number,
    casts: boolean,
  ): void {
    const { binner } = this;
    const { midFrame } = this.setup;
    const isImpostor = level === IMPOSTOR_LEVEL;
    const animated = isImpostor
      ? (draft.impostor as Impostor).animated
      : this.evaluator.resolveAgent(draft.batch, draft.agent);
    const pixelsTall = (animated.body.anatomy.height * midFrame.view.focalPixels[1]) / draft.depth;
    const state = this.addState(animated, timeSample.seconds, level, draft.faceGain);
    binner.drawViews = timeSample.drawViews;
    binner.shadowViewers = casts ? timeSample.shadowViewers : [];
    this.binState(animated, state, isImpostor || (pixelsTall > 0 && pixelsTall < POSED_FROM_PIXELS));
    const { seen, shadowMask } = binner;
    if (!seen && shadowMask === 0) {
      this.used = state;
      return;
    }
    // The shadow of someone outside the picture shows no face.
    const faceGain = seen || timeSample.drawViews.length === 0 ? draft.faceGain : 0;
    if (faceGain < draft.faceGain) {
      this.used = state;
      this.addState(animated, timeSample.seconds, level, faceGain);
    }
    draft.instances.push({
      pass: timeSample.pass,
      sample: timeSample.sample,
      state,
      later:
        timeSample.laterSeconds === undefined
          ? state
          : this.addState(animated, timeSample.laterSeconds, level, faceGain),
      level: seen ? level : SHADOW_ONLY,
      casterLevel: this.casterLevelOf(draft, level, shadowMask),
      shadowMask,
      sampleMask,
    });
  }
}
