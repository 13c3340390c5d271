import { Matrix3, Vector4, type WebGLRenderTarget } from "three";
import { once } from "../../core/memo.ts";
import { type DrawMethod, IMPOSTOR_LEVEL, INSTANCE, type Instant, type Triple } from "../request.ts";
import type { CrowdPass } from "./crowd/crowd-pass.ts";
import { decodeDrawGroup, type PieceVariant } from "./crowd/draw-groups.ts";
import type { Device } from "./device.ts";
import { FarRasteriser } from "./far/far-rasteriser.ts";
import { ImpostorBatch } from "./impostors/batch.ts";
import type { Kernels } from "./kernels.ts";
import { modelMatrixOf, type PlacedPrimitive, SetPrimitives } from "./set-primitives.ts";
import type { Shader } from "./shaders/common.ts";
import { CLIP_UNIFORMS } from "./shaders/common.ts";
import { IMPOSTOR_CASTER, IMPOSTOR_CASTER_UNIFORMS } from "./shaders/impostors.ts";
import { BANK_UNIFORMS } from "./shaders/materials.ts";
import { CASTER, MODEL_UNIFORMS, setCaster, setVariantOf } from "./shaders/set.ts";
import { withSampleMask } from "./shaders/skinning.ts";
import type { ShadowView } from "./shadow-views.ts";
import { CpuSkinner } from "./skinning/cpu-skinner.ts";
import { ShaderSkinner } from "./skinning/shader-skinner.ts";
import { type Skinner, type SkinningRequest, VERTEX_WORDS } from "./skinning/skinner.ts";
import { RenderTargets } from "./targets.ts";

/** The vertex layout and the shaders with which a pass draws people. */
export interface CrowdShaders {
  /** One of `VERTEX_WORDS`. */
  readonly vertexWords: number;
  readonly impostorShader: Shader;
  meshShaderOf(variant: PieceVariant): Shader;
}

const identity = (shader: Shader): Shader => shader;

/** The targets, set, skinners and rasteriser of a page, with the draws that its passes make. */
export class SceneDrawer {
  readonly targets: RenderTargets = new RenderTargets();
  readonly set: SetPrimitives = new SetPrimitives();
  readonly far: FarRasteriser;
  private readonly cpuSkinner = once(() => new CpuSkinner(this.kernels, () => this.method.cullsOccluded));
  private readonly shaderSkinner = once(() => new ShaderSkinner(this.device));
  private readonly impostorBatch = once(() => new ImpostorBatch(this.device, this.kernels));

  constructor(
    readonly device: Device,
    readonly kernels: Kernels,
    readonly method: DrawMethod,
  ) {
    this.far = new FarRasteriser(kernels);
  }

  private beginSkinning(skinning: SkinningRequest): Skinner {
    const skinner = this.method.skinning === "shader" ? this.shaderSkinner() : this.cpuSkinner();
    skinner.begin(skinning);
    return skinner;
  }

  /** Selects each map's cell and projection in turn, and calls `draw` to fill it. */
  drawShadowViews<Each extends Pick<ShadowView, "cell" | "toMap">>(
    target: WebGLRenderTarget,
    maps: readonly Each[],
    clear: boolean,
    draw: (map: Each) => void,
  ): void {
    for (const map of maps) {
      this.device.setTarget(target, map.cell, map.cell);
      if (clear) this.device.clear(false, true);
      this.device.setUniforms(CLIP_UNIFORMS.of({ toClip: map.toMap }));
      draw(map);
    }
  }

  drawMeshCasters(crowd: CrowdPass, { number, light }: ShadowView, heldOut = false): void {
    // A lamp's map is a mirror image, and the sun's is not.
    const skinner = this.beginSkinning({
      vertexWords: VERTEX_WORDS.caster,
      facing: light.map((value) => -value),
      anticlockwise: light[3] > 0,
    });
    crowd.addCasters(skinner, number, heldOut);
    skinner.finish((geometry, _, adapt = identity) => this.device.draw(geometry, adapt(CASTER)));
  }

  drawImpostorCasters(crowd: CrowdPass, { number, light }: ShadowView, heldOut = false): void {
    if (crowd.inputs.request.impostorRecords.length === 0) return;
    const accepts = (row: number): boolean =>
      crowd.field(row, INSTANCE.casterLevel) === IMPOSTOR_LEVEL && crowd.castsIn(row, number, heldOut);
    this.device.setUniforms(IMPOSTOR_CASTER_UNIFORMS.of({ lightPosition: new Vector4(...light) }));
    this.impostorBatch().draw(crowd, light, accepts, IMPOSTOR_CASTER);
  }

  /** Without an instant, the set's moving nodes are left out. */
  drawSetCasters(origin: Triple, instant?: Instant): void {
    for (const primitive of this.set.placed)
      if (primitive.casts && (instant || primitive.mover === undefined))
        this.drawPrimitive(primitive, origin, instant, setCaster(setVariantOf(primitive.material)));
  }

  drawPrimitive(primitive: PlacedPrimitive, origin: Triple, instant: Instant | undefined, shader: Shader): void {
    const model = modelMatrixOf(primitive, origin, instant);
    this.device.setUniforms(
      ...primitive.uniforms,
      MODEL_UNIFORMS.of({ model, normalMatrix: new Matrix3().getNormalMatrix(model) }),
    );
    this.device.draw(primitive.geometry, shader);
  }

  /** Draws the rows that have that `INSTANCE.sample`, except those that the far rasteriser draws. */
  drawCrowd(
    crowd: CrowdPass,
    viewport: NonNullable<SkinningRequest["viewport"]>,
    sample: number,
    { vertexWords, impostorShader, meshShaderOf }: CrowdShaders,
  ): void {
    const { request, textures } = crowd.inputs;
    const facing = [...viewport.view.position, 1];
    if (crowd.hasAny((row) => crowd.isMeshIn(row, sample))) {
      // The picture is drawn upside down.
      const skinner = this.beginSkinning({ vertexWords, facing, anticlockwise: false, viewport });
      const banks = textures.banks();
      crowd.addSurfaces(skinner, sample, vertexWords === VERTEX_WORDS.moving);
      skinner.finish((geometry, group, adapt = identity) => {
        const { variant, bank, fading } = decodeDrawGroup(group);
        this.device.setUniforms(BANK_UNIFORMS.of(banks[bank]));
        this.device.draw(geometry, adapt(fading ? withSampleMask(meshShaderOf(variant)) : meshShaderOf(variant)));
      });
    }
    const accepts = (row: number): boolean =>
      crowd.field(row, INSTANCE.level) === IMPOSTOR_LEVEL && crowd.field(row, INSTANCE.sample) === sample;
    if (request.impostorRecords.length > 0) this.impostorBatch().draw(crowd, facing, accepts, impostorShader);
  }
}
