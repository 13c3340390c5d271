// Far people's triangles are smaller than a pixel, and a software WebGL spends about a microsecond on each. Our own
// rasteriser takes a tenth of that. It leaves two fragments for each pixel, which the lighting pass
// depth-tests against what WebGL drew.
import type { WebGLRenderTarget } from "three";
import { PATTERN_SIZE } from "../../../character/kit/patterns.ts";
import { MATERIALS, TEXEL_ENCODINGS } from "../../../character/materials.ts";
import { FINISHES, type Piece, WEAVE_STEPS } from "../../../character/mesh.ts";
import { type Override, overrideOf } from "../../overrides.ts";
import { INSTANCE, type Rectangle } from "../../request.ts";
import type { CrowdPass } from "../crowd/crowd-pass.ts";
import type { Device } from "../device.ts";
import { type Kernels, kernelProjectionOf } from "../kernels.ts";
import { alphaThresholds, toClip } from "../uniforms.ts";
import { FAR_TEXTURE_SIZE, FarTextures } from "./far-textures.ts";
import type { SoftwareShadowMaps } from "./software-shadow-maps.ts";

/** The most pixels that are drawn at once, at 48 bytes each. Someone who spans two bands is drawn twice. */
const BAND_PIXELS = 2.2e6;
/** Samples that are within this many pixels' width in depth are one surface. */
const SAME_SURFACE_PIXELS = 3;

const EMPTY_RECTANGLE: Rectangle = [0, 0, 0, 0];

/** The part of `bounds` that a pass's far rows can cover, or nothing if there is none. */
function coveredPartOf(crowd: CrowdPass, bounds: Rectangle): Rectangle | undefined {
  const { view } = crowd.setup.midFrame;
  const screenBounds = crowd.inputs.screenBounds as Int32Array;
  let left = view.width;
  let top = view.height;
  let right = 0;
  let bottom = 0;
  for (let row = 0; row < crowd.count; row++) {
    if (!crowd.isFar(row)) continue;
    left = Math.min(left, screenBounds[4 * row]);
    top = Math.min(top, screenBounds[4 * row + 1]);
    right = Math.max(right, screenBounds[4 * row + 2] + 1);
    bottom = Math.max(bottom, screenBounds[4 * row + 3] + 1);
  }
  left = Math.max(left, bounds[0]);
  top = Math.max(top, bounds[1]);
  right = Math.min(right, bounds[0] + bounds[2]);
  bottom = Math.min(bottom, bounds[1] + bounds[3]);
  return right > left && bottom > top ? [left, top, right - left, bottom - top] : undefined;
}

export class FarRasteriser {
  readonly textures: FarTextures;
  private readonly material: number;

  constructor(private readonly kernels: Kernels) {
    this.textures = new FarTextures(kernels);
    this.material = kernels.reserve("material", 80);
  }

  private setMaterial({ texture, finish, cutout, trim, pattern }: Piece, override: Override | undefined): void {
    const { words, floats, calls } = this.kernels;
    const at = this.material >> 2;
    words[at] = this.textures.addressOf(texture);
    words[at + 1] = FAR_TEXTURE_SIZE;
    words[at + 2] = TEXEL_ENCODINGS.indexOf(MATERIALS[finish].texels);
    words[at + 3] = Number(cutout);
    words[at + 4] = trim && texture && finish !== "lettering" ? this.textures.tileOf(pattern) : 0;
    words[at + 5] = trim ? PATTERN_SIZE : 0;
    for (let k = 0; k < 3; k++) {
      floats[at + 8 + k] = trim?.[k] ?? 0;
      floats[at + 12 + k] = override?.factors[k] ?? 1;
      floats[at + 16 + k] = override?.bytes[k] ?? 0;
    }
    calls.setMaterial(this.material);
  }

  /**
   * Draws one instance, and its shadows while its pose is loaded. The smallest people cast with the mesh that is drawn.
   */
  private drawRow(crowd: CrowdPass, row: number, maps: SoftwareShadowMaps, projection: Float32Array): void {
    const { kernels } = this;
    const { calls } = kernels;
    const level = crowd.field(row, INSTANCE.level);
    const mesh = crowd.meshOf(row, level);
    if (crowd.field(row, INSTANCE.casterLevel) !== level) maps.drawCaster(row);
    kernels.setMesh(mesh, true);
    kernels.setPose(crowd.scratchPose(row));
    calls.skin(0, mesh.positions.length / 3, true);
    maps.drawSkinnedCaster(row, mesh);
    kernels.setProjection(projection);
    calls.project(0, mesh.positions.length / 3);
    for (const piece of mesh.pieces) {
      const { finish } = piece;
      this.setMaterial(piece, overrideOf(crowd.setup, crowd.crowdOf(row), piece));
      calls.drawPiece(
        piece.firstVertex,
        piece.vertexCount,
        piece.firstIndex,
        piece.indexCount,
        piece.twoSided,
        piece.decal ? -1 : Number(MATERIALS[finish].isUnderCloth),
        FINISHES.indexOf(finish),
        crowd.field(row, INSTANCE.sampleMask),
      );
    }
  }

  /** Draws the pass's far rows within `bounds`, and returns the part of the target that it has written. */
  draw(
    device: Device,
    crowd: CrowdPass,
    target: WebGLRenderTarget,
    bounds: Rectangle,
    maps: SoftwareShadowMaps,
  ): Rectangle {
    const { kernels } = this;
    const { calls } = kernels;
    const { view } = crowd.setup.midFrame;
    const screenBounds = crowd.inputs.screenBounds as Int32Array;
    const covered = coveredPartOf(crowd, bounds);
    if (!covered) {
      // The lighting pass reads the target even so, so it must exist.
      device.upload(target, target.texture, EMPTY_RECTANGLE, kernels.words, 0);
      return EMPTY_RECTANGLE;
    }

    const [left, top, width] = covered;
    const bottom = top + covered[3];
    const pixels = Math.min(view.width * view.height, BAND_PIXELS);
    const layer = kernels.reserve("layer", 32 * pixels, (at, bytes) => calls.clearLayer(at, bytes / 32));
    const fragments = kernels.reserve("fragments", 16 * pixels);
    const projection = kernelProjectionOf(toClip(view), 2 * view.width, 2 * view.height, false);
    calls.setSampling(...view.right, ...alphaThresholds(2, 0, 1), WEAVE_STEPS);
    for (let first = top, height = 0; first < bottom; first += height) {
      height = Math.min(Math.floor(pixels / width), bottom - first);
      calls.setLayerWindow(layer, left, first, width, height);
      for (let row = 0; row < crowd.count; row++) {
        if (!crowd.isFar(row) || screenBounds[4 * row + 1] >= first + height || screenBounds[4 * row + 3] < first)
          continue;
        this.drawRow(crowd, row, maps, projection);
      }
      calls.resolveLayer(layer, width * height, fragments, SAME_SURFACE_PIXELS / view.focalPixels[0]);
      device.upload(
        target,
        target.texture,
        [left, first, width, height],
        kernels.words.subarray(fragments >> 2),
        width,
      );
    }
    return covered;
  }
}
