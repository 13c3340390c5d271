import type { BufferGeometry, RawShaderMaterial } from "three";
import type { Clip } from "../../animate/clip.ts";
import { memo } from "../../core/memo.ts";
import type { SetMesh } from "../../scene/set-mesh.ts";
import type { Role } from "../../shot/schema/set.ts";
import { type DrawRequest, FIRST_VERTEX_LIT_LEVEL, type Rectangle, type Setting, UNSEEN } from "../request.ts";
import { Assets } from "./assets.ts";
import { CrowdPass, type Tier } from "./crowd/crowd-pass.ts";
import { MeshStream } from "./crowd/mesh-stream.ts";
import { People } from "./crowd/people.ts";
import { TRIMMED_WORDS, VERTEX_WORDS } from "./crowd/skinning.ts";
import { TextureArray } from "./crowd/texture-array.ts";
import { type Easel, WHOLE_SCREEN } from "./easel.ts";
import { setGeometry } from "./set-geometry.ts";
import { DEVELOP, resolveShader } from "./shaders/resolve.ts";
import { CASTER, litBySample, MIDDLE, MIDDLE_CUTOUT, PLAIN, SET, type Shader } from "./shaders/surfaces.ts";
import { type Targets, targetsFor } from "./targets.ts";
import { atlasCell, passUniforms, setUniforms, toMap } from "./uniforms.ts";

const CLOSE = [0, FIRST_VERTEX_LIT_LEVEL] as const;
const FAR = [FIRST_VERTEX_LIT_LEVEL, UNSEEN] as const;

/** Near to far, so that the depth test spares what it can. */
const TIERS: readonly (Tier & { shader: Shader })[] = [
  ...[false, true].flatMap((cutout) =>
    [false, true].map((trimmed) => ({
      levels: CLOSE,
      textured: true,
      trimmed,
      cutout,
      shader: litBySample(true, trimmed, cutout),
    })),
  ),
  ...[false, true].flatMap((cutout) => [
    { levels: FAR, textured: true, trimmed: false, cutout, shader: cutout ? MIDDLE_CUTOUT : MIDDLE },
    { levels: FAR, textured: true, trimmed: true, cutout, shader: litBySample(false, true, cutout) },
  ]),
  { levels: [0, UNSEEN], textured: false, trimmed: false, cutout: false, shader: PLAIN },
];

function boundsOf(rectangles: readonly Rectangle[], scale: number): Rectangle {
  const [left, top] = [0, 1].map((axis) => Math.min(...rectangles.map((each) => each[axis])));
  const [right, bottom] = [0, 1].map((axis) => Math.max(...rectangles.map((each) => each[axis] + each[axis + 2])));
  return [left * scale, top * scale, (right - left) * scale, (bottom - top) * scale];
}

/** Draws requests. What it keeps between them are caches, which change no pixel. */
export class Painter {
  private readonly people = new People();
  private readonly textures = new TextureArray();
  private readonly clips = new Assets<Clip>("clip");
  private readonly sets = new Assets<SetMesh>("set");
  private readonly casters = new MeshStream(3);
  private readonly surfaces = new MeshStream(VERTEX_WORDS);
  private readonly trimmed = new MeshStream(TRIMMED_WORDS);
  private readonly solid = memo((shader: Shader) => this.easel.material(shader, shader === CASTER ? "depth" : "solid"));
  private readonly resolving = memo((samplesAcross: number) => ({
    display: this.easel.material(resolveShader(samplesAcross, true), "screen"),
    add: this.easel.material(resolveShader(samplesAcross, false), "add"),
    develop: this.easel.material(DEVELOP, "screen"),
  }));
  private targets: Targets | undefined;
  private set = { key: "", pieces: [] as { geometry: BufferGeometry; roles: readonly Role[] }[] };

  constructor(private readonly easel: Easel) {}

  async load(request: DrawRequest): Promise<void> {
    const { setting } = request;
    const [clips, sets] = [request.clips.filter(Boolean), setting.set.map(({ hash }) => hash)];
    const [textures] = await Promise.all([this.people.prepare(request), this.clips.load(clips), this.sets.load(sets)]);
    this.sets.keepOnly(sets);
    await this.textures.load(textures);

    const key = JSON.stringify([setting.set, setting.view.position]);
    if (key === this.set.key) return;
    for (const { geometry } of this.set.pieces) geometry.dispose();
    this.set = {
      key,
      pieces: setting.set.map(({ hash, roles }) => ({
        roles,
        geometry: setGeometry(this.sets.get(hash), setting.view.position),
      })),
    };
  }

  /** Draws a request that `load` has been given, and returns its rectangles' RGB bytes. */
  paint({ setting, passes, states, rectangles, clips: hashes }: DrawRequest): Uint8Array<ArrayBuffer> {
    const { easel } = this;
    const targets = targetsFor(setting, this.targets);
    this.targets = targets;
    const clips = hashes.map((hash) => this.clips.get(hash));
    const { display, add, develop } = this.resolving(setting.samplesAcross);
    const onRectangles = (target: Targets["sum"], material: RawShaderMaterial): void => {
      for (const rectangle of rectangles) {
        easel.aim(target, rectangle);
        easel.draw(WHOLE_SCREEN, material);
      }
    };
    setUniforms(easel.uniforms, {
      ...this.textures.banks()[0],
      shadowMap: targets.shadows.depthTexture,
      samples: targets.samples.texture,
      sum: targets.sum.texture,
      toMap: undefined,
    });
    if (passes.length > 1) {
      easel.aim(targets.sum, boundsOf(rectangles, 1));
      easel.clear(true, false);
    }
    passes.forEach((pass, index) => {
      setUniforms(easel.uniforms, passUniforms(setting, pass.jitter, index, passes.length));
      const crowd = new CrowdPass(pass, this.people, states, clips);
      this.drawShadows(crowd, setting, targets);
      easel.aim(targets.samples, boundsOf(rectangles, setting.samplesAcross));
      this.drawSamples(crowd, setting);
      onRectangles(passes.length > 1 ? targets.sum : targets.picture, passes.length > 1 ? add : display);
    });
    if (passes.length > 1) onRectangles(targets.picture, develop);
    return easel.read(targets.picture, rectangles);
  }

  private drawSet(role: Role, shader: Shader): void {
    for (const { geometry, roles } of this.set.pieces)
      if (roles.includes(role)) this.easel.draw(geometry, this.solid(shader));
  }

  private drawShadows(crowd: CrowdPass, setting: Setting, targets: Targets): void {
    const { easel, casters } = this;
    const { cascades, texels } = setting.shadows;
    // With no cascades the map is still read, so it must exist and be clear.
    easel.aim(
      targets.shadows,
      cascades.length > 0 ? [0, 0, 2 * texels, Math.ceil(cascades.length / 2) * texels] : [0, 0, 2, 2],
    );
    easel.clear(false, true);
    cascades.forEach((cascade, index) => {
      const [column, row] = atlasCell(index);
      const cell: Rectangle = [column * texels, row * texels, texels, texels];
      easel.aim(targets.shadows, cell, cell);
      setUniforms(easel.uniforms, { toMap: toMap(setting.shadows, cascade) });
      casters.run(
        (geometry) => easel.draw(geometry, this.solid(CASTER)),
        () => crowd.addCasters(casters, setting, index),
      );
      this.drawSet("shadow", CASTER);
    });
  }

  private drawSamples(crowd: CrowdPass, setting: Setting): void {
    const { easel, textures } = this;
    easel.clear(true, true);
    for (const [bank, samplers] of textures.banks().entries()) {
      setUniforms(easel.uniforms, samplers);
      for (const tier of TIERS) {
        const stream = tier.trimmed ? this.trimmed : this.surfaces;
        stream.run(
          (geometry) => easel.draw(geometry, this.solid(tier.shader)),
          () => crowd.addSurfaces(stream, setting, textures, tier, bank),
        );
      }
    }
    this.drawSet("visible", SET);
  }
}
