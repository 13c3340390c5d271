import type { Matrix4, WebGLRenderTarget } from "three";
import { Matrix3 } from "three";
import { memo } from "../../core/memo.ts";
import type { Instant, Rectangle, Setting, Triple, View } from "../request.ts";
import { type Company, type CrowdPass, TIERS, type Tier } from "./crowd/crowd-pass.ts";
import { type Extras, MeshStream } from "./crowd/mesh-stream.ts";
import { TRIMMED_WORDS, VERTEX_WORDS } from "./crowd/skinning.ts";
import type { Easel } from "./easel.ts";
import { modelOf, type PlacedProp, SetProps } from "./set-props.ts";
import type { Shader } from "./shaders/common.ts";
import { CASTER, setCaster, setVariantOf } from "./shaders/set.ts";
import { Targets } from "./targets.ts";
import { toCascade, toLampMap } from "./uniforms.ts";

/** A shadow map as it is drawn. `light` is a homogeneous point. */
export interface MapToDraw {
  readonly number: number;
  readonly cell: Rectangle;
  readonly slices: number;
  readonly toMap: Matrix4;
  readonly light: readonly number[];
}

export function mapsOf({ shadows }: Setting): MapToDraw[] {
  const { cascades, lampMaps, axes } = shadows;
  return [
    ...cascades.map((each) => ({ ...each, toMap: toCascade(shadows, each), light: [...axes[2], 0] })),
    ...lampMaps.map((each) => ({ ...each, toMap: toLampMap(each), light: [...each.position, 1] })),
  ].map((map, number) => ({ ...map, number }));
}

/** The ways of drawing crowds, sets and shadow maps that both painters use. */
export class Workshop {
  readonly targets: Targets = new Targets();
  readonly set: SetProps = new SetProps();
  private readonly streams = memo((key: string) => new MeshStream(...(JSON.parse(key) as [number, Extras])));

  constructor(readonly easel: Easel) {}

  private stream(stride: number, extras: Extras = {}): MeshStream {
    return this.streams(JSON.stringify([stride, extras]));
  }

  /** Has `draw` fill each map in turn. */
  drawMaps<Each extends Pick<MapToDraw, "cell" | "toMap">>(
    target: WebGLRenderTarget,
    maps: readonly Each[],
    clear: boolean,
    draw: (map: Each) => void,
  ): void {
    for (const map of maps) {
      this.easel.aim(target, map.cell, map.cell);
      if (clear) this.easel.clear(false, true);
      this.easel.set({ toClip: map.toMap });
      draw(map);
    }
  }

  castCrowd(crowd: CrowdPass, { number, light }: MapToDraw, heldOut = false): void {
    const stream = this.stream(3);
    stream.run(
      (geometry) => this.easel.draw(geometry, CASTER),
      () => crowd.addCasters(stream, number, light, heldOut),
    );
  }

  /** With no instant, only what is still casts a shadow. */
  castSet(origin: Triple, instant?: Instant): void {
    for (const prop of this.set.placed)
      if (prop.casts && (instant || prop.mover === undefined))
        this.drawProp(prop, origin, instant, setCaster(setVariantOf(prop.material)));
  }

  drawProp(prop: PlacedProp, origin: Triple, instant: Instant | undefined, shader: Shader): void {
    const model = modelOf(prop, origin, instant);
    this.easel.set({ ...prop.values, model, turning: new Matrix3().getNormalMatrix(model) });
    this.easel.draw(prop.geometry, shader);
  }

  /** Draws the rows that have that `DRAWN.sample`. */
  drawCrowd(
    { textures }: Company,
    crowd: CrowdPass,
    view: View,
    sample: number,
    extras: Extras,
    shaderOf: (tier: Tier) => Shader,
  ): void {
    for (const [bank, samplers] of textures.banks().entries()) {
      this.easel.set(samplers);
      for (const tier of TIERS) {
        const stream = this.stream(tier.trimmed ? TRIMMED_WORDS : VERTEX_WORDS, extras);
        stream.run(
          (geometry) => this.easel.draw(geometry, shaderOf(tier)),
          () => crowd.addSurfaces(stream, tier, bank, sample, view.position),
        );
      }
    }
  }
}
