import { Vector2 } from "three";
import { upTo, wrap } from "../../../core/math/scalar.ts";
import { type DrawRequest, occlusionCellPixels, type Rectangle } from "../../request.ts";
import type { SceneDrawer } from "../scene-drawer.ts";
import type { Uniforms } from "../shaders/uniform-block.ts";
import { boundsOf } from "../targets.ts";
import type { FragmentOptions } from "./shaders/fragments.ts";
import {
  BLUR_CELLS,
  BLUR_UNIFORMS,
  CELL_UNIFORMS,
  contactCellsShader,
  FILTERED_OCCLUSION_UNIFORMS,
  GATHER_CELLS,
  GATHER_UNIFORMS,
  skyCellsShader,
} from "./shaders/occlusion-cells.ts";
import { SKY_OCCLUSION_GROUPS } from "./sky-occlusion.ts";

/** Finds the occlusion of a frame of one slice, from what has been recorded, and leaves it for the lighting pass. */
export function drawOcclusionCells(
  { device, targets }: SceneDrawer,
  { setup, rectangles }: DrawRequest,
  { sampled, far, transparent }: FragmentOptions,
  skyOcclusionUniformsAt: ((group: number) => Uniforms) | undefined,
): void {
  const cellPixels = occlusionCellPixels(setup.midFrame.view);
  const cellsIn = (pixels: number): number => Math.ceil(pixels / cellPixels);
  const { view } = setup.midFrame;
  // Cells and their strata are counted from the lens's axis, so that overscan changes no pixel inside the picture.
  const leadOf = (centre: number): number => wrap(-Math.round(centre), 3 * cellPixels);
  const cellLead = new Vector2(leadOf(view.centre[0]), leadOf(view.centre[1]));
  const columns = cellsIn(view.width + cellLead.x);
  const rows = cellsIn(view.height + cellLead.y);
  const [left, top, width, height] = boundsOf(rectangles, 1);
  const cellAt = (pixel: number): number => Math.floor(pixel / cellPixels);
  const cells: Rectangle = [
    cellAt(left + cellLead.x),
    cellAt(top + cellLead.y),
    cellsIn(width) + 1,
    cellsIn(height) + 1,
  ];
  // A pixel reads the cells on both sides of it, and each of those is blurred with its neighbours.
  const within = [boundsOf([cells], 1, 2)];
  const options = { sampled, far, transparent };
  device.setUniforms(CELL_UNIFORMS.of({ cellPixels, cellLead }));

  const estimates = targets.get("occlusionEstimates", "floats", columns, rows);
  device.drawFullScreen(estimates, within, contactCellsShader(options));
  if (skyOcclusionUniformsAt)
    for (const group of upTo(SKY_OCCLUSION_GROUPS)) {
      device.setUniforms(skyOcclusionUniformsAt(group));
      device.drawFullScreen(estimates, within, skyCellsShader(options));
    }

  const blurred = targets.get("blurredCells", "words", columns, rows);
  device.setUniforms(BLUR_UNIFORMS.of({ occlusionEstimates: estimates.texture }));
  device.drawFullScreen(blurred, within, BLUR_CELLS);

  const gathered = targets.get("occlusionCells", "words", columns, rows);
  device.setUniforms(GATHER_UNIFORMS.of({ blurredCells: blurred.texture }));
  device.drawFullScreen(gathered, within, GATHER_CELLS);
  device.setUniforms(FILTERED_OCCLUSION_UNIFORMS.of({ occlusionCells: gathered.texture }));
}
