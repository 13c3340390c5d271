import type { Clip } from "../../animate/clip.ts";
import { once } from "../../core/memo.ts";
import type { DrawMethod, DrawRequest, RenderedPixels } from "../request.ts";
import { AssetCache } from "./assets.ts";
import { Faces } from "./crowd/faces.ts";
import { PersonCache } from "./crowd/person-cache.ts";
import { TextureArray } from "./crowd/texture-array.ts";
import { EnvironmentMaps } from "./deferred/environment-maps.ts";
import { precompileFrame, renderFrame } from "./deferred/render.ts";
import type { Device } from "./device.ts";
import { canRasteriseFar, farScreenBounds } from "./far/screen-bounds.ts";
import { Kernels } from "./kernels.ts";
import { chooseMethod } from "./method.ts";
import { SceneDrawer } from "./scene-drawer.ts";
import { WRINKLE_UNIFORMS } from "./shaders/materials.ts";
import { frameUniforms } from "./uniforms.ts";

/**
 * After a linear frame this large, the targets are freed to leave memory for writing the EXR. Making them again costs
 * little beside the drawing.
 */
const FREE_TARGETS_FROM_PIXELS = 4e6;

/** Renders requests in a page. It keeps only caches between them, so no request affects another's pixels. */
export class PageRenderer {
  readonly method: DrawMethod;
  private readonly people = new PersonCache();
  private readonly textures = new TextureArray();
  private readonly faces = new Faces();
  private readonly clips = new AssetCache<Clip>("clip");
  private readonly environmentMaps = new EnvironmentMaps();
  private readonly openDrawer = once(async () => new SceneDrawer(this.device, await Kernels.start(), this.method));
  private drawer!: SceneDrawer;
  private screenBounds: Int32Array | undefined;

  constructor(
    private readonly device: Device,
    method: Partial<DrawMethod> = {},
  ) {
    this.method = chooseMethod(device.gl, method);
  }

  async load(request: DrawRequest): Promise<void> {
    const { people, method } = this;
    const { set, lighting, proxy } = request.setup;
    const rasterisesFar = method.rasterisesFar && canRasteriseFar(request.setup);
    this.drawer = await this.openDrawer();
    const loadTextures = async (): Promise<void> => {
      this.screenBounds = rasterisesFar ? farScreenBounds(request, people) : undefined;
      const [near, far] = proxy
        ? [new Set<string>(), new Set<string>()]
        : people.texturesOf(request, this.screenBounds);
      await Promise.all([this.textures.load(near), this.drawer.far.textures.load(far)]);
    };
    const onTexturedMeshes = (): Promise<void> => {
      if (rasterisesFar && method.skinning === "processor") precompileFrame(this.device, request, people);
      return loadTextures();
    };
    await Promise.all([
      people.prepare(proxy ? { ...request, passes: [] } : request, onTexturedMeshes),
      this.clips.load(request.clips.filter(Boolean)),
      this.faces.load(request),
      this.drawer.set.load(set),
      this.environmentMaps.load(lighting.environment?.key),
    ]);
    await loadTextures();
  }

  /** Draws the request that `load` was last given. The next may be loaded and drawn while this one's pixels are awaited. */
  render(request: DrawRequest): Promise<RenderedPixels> {
    const { drawer, people, textures, faces, screenBounds } = this;
    const clips = request.clips.map((hash) => this.clips.get(hash));
    this.device.setUniforms(
      ...frameUniforms(request.setup),
      ...this.environmentMaps.uniforms,
      WRINKLE_UNIFORMS.of(faces.samplers),
    );
    const rendered = renderFrame(drawer, { request, people, textures, faces, clips, screenBounds, parts: new Map() });
    const { width, height } = request.setup.midFrame.view;
    drawer.targets.freeUnused(!request.setup.display && width * height > FREE_TARGETS_FROM_PIXELS);
    return rendered;
  }
}
