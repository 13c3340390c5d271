import { Box3, Matrix4 } from "three";
import { oncePerContent } from "../../core/storage/assets.ts";
import { hashData } from "../../core/storage/hash.ts";
import { secondsAt } from "../../core/time.ts";
import { type Camera, cameraAt, trimAtCuts } from "../../scene/camera/camera.ts";
import { type Environment, loadEnvironment } from "../../scene/look/environment.ts";
import { computeLighting, type Lighting } from "../../scene/look/lighting.ts";
import { type LoadedScenery, loadScenery } from "../../scene/scenery/scenery.ts";
import type { Bounds } from "../../scene/scenery/types.ts";
import type { LoadedSet } from "../../scene/set.ts";
import type { SetMesh } from "../../scene/set-mesh.ts";
import { environmentOf, wrinklesOf } from "../../shot/schema/look.ts";
import type { SetRole } from "../../shot/schema/set.ts";
import type { Output } from "../frames/pixels.ts";
import { type FrameSetup, type Instant, MOTION_FRAMES, type SetPiece, type Shadows } from "../request.ts";
import { QUALITY_SETTINGS, type RenderSpec } from "../spec.ts";
import { type Headroom, LEAST_HEADROOM_METRES } from "./extents.ts";
import { planShadows } from "./shadows/atlas.ts";
import { type CameraSample, CENTRE_SAMPLE, sampleShutter } from "./shutter.ts";
import { viewOf } from "./view.ts";

/** Contact occlusion reaches at most this share of the picture's width. */
const OCCLUSION_SHARE = 1 / 20;

/** The filter that smooths depth of field reaches at most this share of the picture's width. */
const SMOOTHING_SHARE = 1 / 200;

/** The cameras and the set's moving nodes at each instant of a frame that is drawn. */
type FrameInstants = Pick<FrameSetup, "origin" | "midFrame" | "later" | "slices" | "cameraBlurs">;

function defocusOf(camera: Camera, seconds: number): FrameSetup["defocus"] {
  const { apertureMetres, focusMetres, focalPixels } = cameraAt(camera, seconds);
  if (!(apertureMetres > 0)) return undefined;
  return {
    mostPixels: Math.ceil(camera.size[0] * SMOOTHING_SHARE),
    farPixels: (focalPixels[0] * apertureMetres) / focusMetres,
    focusMetres,
  };
}

const boxOf = (bounds: Bounds): Box3 => new Box3().setFromArray(bounds);

function shownAs(roles: readonly SetRole[], { transparent, crowds }: Output): SetPiece["shown"] {
  const has = (role: SetRole): boolean => roles.includes(role);
  if (has("holdout") || (crowds && has("visible"))) return transparent && has("shadow") ? "catcher" : "holdout";
  return has("visible") ? "lit" : transparent && has("ground") ? "catcher" : "no";
}

/** A shot's camera, look and loaded set. It gives each frame's `FrameSetup`. */
export class RenderScene {
  private readonly lighting: Lighting;
  private readonly pieces: readonly SetPiece[];

  private constructor(
    private readonly spec: RenderSpec,
    private readonly set: LoadedSet,
    readonly headroom: Headroom,
    readonly sceneries: readonly LoadedScenery[],
    readonly environment: Environment | undefined,
  ) {
    const { look, output } = spec;
    this.lighting = computeLighting(look, environment, hashData([spec.environment?.hash, environmentOf(look)?.sun]));
    this.pieces = set.pieces.map(({ asset, roles }) => ({
      hash: asset.hash,
      shown: shownAs(roles, output),
      casts: roles.includes("shadow"),
    }));
  }

  static async open(spec: RenderSpec, set: LoadedSet, headroom: Headroom): Promise<RenderScene> {
    const meshes = new Map(set.pieces.map(({ asset, mesh }) => [asset.hash, mesh]));
    const sceneryOf = oncePerContent((asset) => loadScenery(asset, meshes.get(asset.hash) as SetMesh));
    const sceneries = await Promise.all(set.pieces.map(({ asset }) => sceneryOf(asset)));
    const findSun = environmentOf(spec.look)?.sun ?? false;
    return new RenderScene(
      spec,
      set,
      headroom,
      sceneries,
      spec.environment && (await loadEnvironment(spec.environment, findSun)),
    );
  }

  /** The same set and environment, under another camera, look or output. */
  withSpec(spec: RenderSpec): RenderScene {
    return new RenderScene(spec, this.set, this.headroom, this.sceneries, this.environment);
  }

  private skyOcclusionBounds(): Bounds | undefined {
    const box = new Box3();
    for (const [i, { scenery }] of this.sceneries.entries())
      if (this.pieces[i].casts && scenery.standing) box.union(boxOf(scenery.standing));
    return box.isEmpty() ? undefined : [...box.min, ...box.max];
  }

  private highestMover({ movers }: Instant): number {
    const tops = this.sceneries.flatMap(({ scenery }, file) =>
      scenery.movers.map((bounds, i) => boxOf(bounds).applyMatrix4(new Matrix4().fromArray(movers[file][i])).max.y),
    );
    return tops.reduce((most, top) => Math.max(most, top), 0);
  }

  private sampleInstants(camera: Camera, frame: number): FrameInstants {
    const { output, quality } = this.spec;
    const seconds = secondsAt(this.spec, frame);
    const origin = cameraAt(camera, seconds).position;
    const instantOf = ({ time, lens, shift }: CameraSample, from = seconds): Instant => {
      const then = from + time * camera.shutterSeconds;
      return {
        view: viewOf(camera, then, origin, lens, shift),
        movers: this.sceneries.map(({ movers }) => movers.map(({ matrixAt }) => matrixAt(then).toArray())),
      };
    };
    const slices = sampleShutter(QUALITY_SETTINGS[quality].passes).map((slice) => ({
      ...instantOf(slice),
      samples: slice.samples.map((sample) => instantOf(sample)),
    }));
    const hasMotionVectors = output.format === "exr" && output.channels.includes("motion");
    return {
      origin,
      midFrame: instantOf(CENTRE_SAMPLE),
      later: hasMotionVectors ? instantOf(CENTRE_SAMPLE, secondsAt(this.spec, frame + MOTION_FRAMES)) : undefined,
      slices,
      cameraBlurs: slices.some(({ view, samples }) => samples.some((each) => hashData(each.view) !== hashData(view))),
    };
  }

  private fitShadows(camera: Camera, { origin, midFrame, slices, cameraBlurs }: FrameInstants, floor: number): Shadows {
    const instants = [midFrame, ...(cameraBlurs ? slices.flatMap(({ samples }) => samples) : [])];
    const top = Math.max(this.highestMover(midFrame), ...this.set.pieces.map(({ mesh }) => mesh.highest));
    return planShadows(this.lighting, QUALITY_SETTINGS[this.spec.quality].shadowScale, {
      origin,
      views: instants.map(({ view }) => view),
      receiverHeights: [floor - 0.1 - origin[1], top + this.headroom.fitted - origin[1]],
      usualTop: top + LEAST_HEADROOM_METRES - origin[1],
      highestCaster: top + this.headroom.casting - origin[1],
      slices: slices.length,
      shutterSeconds: camera.shutterSeconds,
    });
  }

  setupAt(frame: number): FrameSetup {
    const { look, output, quality, proxy } = this.spec;
    const { samplesAcross, passes } = QUALITY_SETTINGS[quality];
    const seconds = secondsAt(this.spec, frame);
    const camera = trimAtCuts(this.spec.camera, seconds);
    const instants = this.sampleInstants(camera, frame);
    const floor = Math.min(0, ...this.set.pieces.map(({ mesh }) => mesh.lowest));
    const hasManyPasses = passes > 1;
    const hasOcclusion = look.occlusion > 0 && (quality !== "draft" || output.channels.includes("occlusion"));
    const wrinkles = wrinklesOf(look);
    const isLinear = output.format === "exr";
    return {
      ...instants,
      samplesAcross,
      shadows: this.fitShadows(camera, instants, floor),
      lighting: this.lighting,
      occlusion: {
        metres: hasOcclusion ? look.occlusion : 0,
        mostPixels: hasOcclusion ? Math.ceil(camera.size[0] * OCCLUSION_SHARE) : 0,
      },
      defocus: hasManyPasses ? defocusOf(camera, seconds) : undefined,
      skyOcclusion: hasOcclusion && quality !== "draft" ? this.skyOcclusionBounds() : undefined,
      materials: look.materials,
      wrinkles: wrinkles && { key: this.spec.wrinklesKey, strength: wrinkles.strength },
      display: isLinear ? undefined : { exposure: look.exposure, tone: look.tone },
      output: { transparent: output.transparent, channels: isLinear ? output.channels : [], crowds: output.crowds },
      catch: look.catch,
      proxy,
      floor,
      set: this.pieces,
    };
  }
}
