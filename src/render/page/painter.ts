import type { Clip } from "../../animate/clip.ts";
import type { DrawRequest, Painted } from "../request.ts";
import { Assets } from "./assets.ts";
import { People } from "./crowd/people.ts";
import { TextureArray } from "./crowd/texture-array.ts";
import type { Easel } from "./easel.ts";
import { paintFilm } from "./film/paint.ts";
import { Panoramas } from "./film/panoramas.ts";
import { paintQuickly } from "./quick/paint.ts";
import { settingValues } from "./uniforms.ts";
import { Workshop } from "./workshop.ts";

/** Writing so large an EXR frame needs the memory that its samples take, and making them again is little beside drawing. */
const LEAN_FROM_PIXELS = 4e6;

/** Draws requests. What it keeps between them are caches, which change no pixel. */
export class Painter {
  private readonly people = new People();
  private readonly textures = new TextureArray();
  private readonly clips = new Assets<Clip>("clip");
  private readonly panoramas = new Panoramas();
  private readonly workshop: Workshop;

  constructor(easel: Easel) {
    this.workshop = new Workshop(easel);
  }

  async load(request: DrawRequest): Promise<void> {
    const { set, lighting, proxy } = request.setting;
    const [textures] = await Promise.all([
      this.people.prepare(proxy ? { ...request, passes: [] } : request),
      this.clips.load(request.clips.filter(Boolean)),
      this.workshop.set.load(set),
      this.panoramas.load(lighting.environment?.key),
    ]);
    await this.textures.load(textures);
  }

  /** Draws a request that `load` has been given. */
  paint(request: DrawRequest): Painted {
    const { workshop, people, textures } = this;
    const clips = request.clips.map((hash) => this.clips.get(hash));
    workshop.easel.set({ ...settingValues(request.setting), ...this.panoramas.textures });
    const paint = request.setting.painter === "quick" ? paintQuickly : paintFilm;
    const painted = paint(workshop, { request, people, textures, clips, parts: new Map() });
    const { width, height } = request.setting.still.view;
    workshop.targets.freeUnused("planes" in painted && width * height > LEAN_FROM_PIXELS);
    return painted;
  }
}
