// Draws the crowd's meshes into the sun's shadow maps with our own rasteriser.
import type { DepthTexture, WebGLRenderTarget } from "three";
import type { PersonMesh } from "../../../character/mesh.ts";
import { IMPOSTOR_LEVEL, INSTANCE } from "../../request.ts";
import type { CrowdPass } from "../crowd/crowd-pass.ts";
import type { Device } from "../device.ts";
import { type Kernels, kernelProjectionOf } from "../kernels.ts";
import type { ShadowView } from "../shadow-views.ts";

export class SoftwareShadowMaps {
  private readonly projections: Float32Array[];
  private readonly addresses: number[];
  private readonly done: Uint8Array;
  private readonly side: number;

  constructor(
    private readonly kernels: Kernels,
    private readonly crowd: CrowdPass,
    private readonly maps: readonly ShadowView[],
  ) {
    const side = crowd.setup.shadows.texels;
    this.side = side;
    this.done = new Uint8Array(crowd.count);
    this.projections = maps.map(({ toMap }) => kernelProjectionOf(toMap, side, side, true));
    this.addresses = maps.map(({ number }) =>
      kernels.reserve(`map ${number}`, 4 * side * side, (at, bytes) =>
        kernels.calls.clearShadowMap(number, at, bytes / 4, 0, 0, bytes / 4, 1),
      ),
    );
  }

  private isPending(row: number): boolean {
    const { crowd } = this;
    return (
      !this.done[row] &&
      crowd.field(row, INSTANCE.shadowMask) !== 0 &&
      crowd.field(row, INSTANCE.casterLevel) !== IMPOSTOR_LEVEL
    );
  }

  /** Skins a row's caster and draws its shadows, if it has not yet. */
  drawCaster(row: number): void {
    if (!this.isPending(row)) return;
    const { crowd, kernels } = this;
    const mesh = crowd.meshOf(row, crowd.field(row, INSTANCE.casterLevel));
    kernels.setMesh(mesh, false);
    kernels.setPose(crowd.scratchPose(row));
    kernels.calls.skin(0, mesh.positions.length / 3, false);
    this.drawSkinnedCaster(row, mesh);
  }

  /** The same, for a caster that the kernels have just skinned. The rules are those of `CrowdPass.addCasters`. */
  drawSkinnedCaster(row: number, mesh: PersonMesh): void {
    if (!this.isPending(row)) return;
    this.done[row] = 1;
    const { crowd, kernels } = this;
    const { calls } = kernels;
    const bits = crowd.field(row, INSTANCE.shadowMask);
    const closeUp = crowd.isCloseCaster(row);
    for (let number = 0; number < this.maps.length; number++) {
      if (!((bits >> number) & 1)) continue;
      kernels.setProjection(this.projections[number]);
      calls.project(0, mesh.positions.length / 3);
      for (const { castsShadow, firstIndex, indexCount, finish } of mesh.pieces)
        if (castsShadow)
          calls.drawCasterPiece(
            number,
            this.addresses[number],
            this.side,
            firstIndex,
            indexCount,
            closeUp && finish === "cloth",
          );
    }
  }

  /** Draws whoever is left, and copies what has been drawn into the atlas, which must be clear. */
  finish(device: Device, atlas: WebGLRenderTarget): void {
    const { kernels, side } = this;
    for (let row = 0; row < this.crowd.count; row++) this.drawCaster(row);
    for (const { number, cell } of this.maps) {
      const [left, top, right, bottom] = new Int32Array(kernels.words.buffer, kernels.mapBounds + 16 * number, 4);
      if (right < left) continue;
      const width = right - left + 1;
      const height = bottom - top + 1;
      const depths = kernels.floats.subarray((this.addresses[number] >> 2) + top * side + left);
      device.upload(
        atlas,
        atlas.depthTexture as DepthTexture,
        [cell[0] + left, cell[1] + top, width, height],
        depths,
        side,
      );
      kernels.calls.clearShadowMap(number, this.addresses[number], side, left, top, width, height);
    }
  }
}
