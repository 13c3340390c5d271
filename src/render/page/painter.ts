import type { Clip } from "../../animate/clip.ts";
import { once } from "../../core/memo.ts";
import type { DrawRequest, Method, Painted } from "../request.ts";
import { Assets } from "./assets.ts";
import { Faces } from "./crowd/faces.ts";
import { People } from "./crowd/people.ts";
import { TextureArray } from "./crowd/texture-array.ts";
import type { Easel } from "./easel.ts";
import { coversOf } from "./far/far-rows.ts";
import { paintFilm } from "./film/paint.ts";
import { Panoramas } from "./film/panoramas.ts";
import { Kernels } from "./kernels.ts";
import { methodFor } from "./method.ts";
import { paintQuickly, prepareQuickly } from "./quick/paint.ts";
import { settingValues } from "./uniforms.ts";
import { Workshop } from "./workshop.ts";

/** Writing so large an EXR frame needs the memory that its samples take, and making them again is little beside drawing. */
const LEAN_FROM_PIXELS = 4e6;

/** Draws requests. What it keeps between them are caches, which change no pixel. */
export class Painter {
  readonly method: Method;
  private readonly people = new People();
  private readonly textures = new TextureArray();
  private readonly faces = new Faces();
  private readonly clips = new Assets<Clip>("clip");
  private readonly panoramas = new Panoramas();
  private readonly opened = once(async () => new Workshop(this.easel, await Kernels.start(), this.method));
  private workshop!: Workshop;
  private covers: Int32Array | undefined;

  constructor(
    private readonly easel: Easel,
    method: Partial<Method> = {},
  ) {
    this.method = methodFor(easel.gl, method);
  }

  async load(request: DrawRequest): Promise<void> {
    const { people, method } = this;
    const { set, lighting, proxy, painter } = request.setting;
    this.workshop = await this.opened();
    const loadTextures = async (): Promise<void> => {
      this.covers = method.rasterises && painter === "quick" && !proxy ? coversOf(request, people) : undefined;
      const [near, far] = proxy ? [new Set<string>(), new Set<string>()] : people.texturesOf(request, this.covers);
      await Promise.all([this.textures.load(near), this.workshop.far.textures.load(far)]);
    };
    const meanwhile = (): Promise<void> => {
      if (method.rasterises && method.skinning === "processor" && painter === "quick")
        prepareQuickly(this.easel, request, people);
      return loadTextures();
    };
    await Promise.all([
      people.prepare(proxy ? { ...request, passes: [] } : request, meanwhile),
      this.clips.load(request.clips.filter(Boolean)),
      this.faces.load(request),
      this.workshop.set.load(set),
      this.panoramas.load(lighting.environment?.key),
    ]);
    await loadTextures();
  }

  /** Draws the request that `load` was last given. The next may be loaded and drawn while this one's pixels are awaited. */
  paint(request: DrawRequest): Promise<Painted> {
    const { workshop, people, textures, faces, covers } = this;
    const clips = request.clips.map((hash) => this.clips.get(hash));
    this.easel.set({ ...settingValues(request.setting), ...this.panoramas.textures, ...faces.samplers });
    const paint = request.setting.painter === "quick" ? paintQuickly : paintFilm;
    const painted = paint(workshop, { request, people, textures, faces, clips, covers, parts: new Map() });
    const { width, height } = request.setting.still.view;
    workshop.targets.freeUnused(!request.setting.display && width * height > LEAN_FROM_PIXELS);
    return painted;
  }
}
