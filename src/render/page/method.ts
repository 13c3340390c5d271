import { kindOf } from "../renderer.ts";
import type { Method } from "../request.ts";

export function rendererName(gl: WebGL2RenderingContext): string {
  const names = gl.getExtension("WEBGL_debug_renderer_info");
  return gl.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
}

/** A card does best with everything left to it, and a software renderer with as little as can be. */
export function methodFor(gl: WebGL2RenderingContext, wanted: Partial<Method>): Method {
  const { skinning = kindOf(rendererName(gl)) === "gpu" ? "shader" : "processor" } = wanted;
  // The sieve's slack allows for corners that are snapped to a 256th of a sample. SwiftShader snaps to a 16th.
  return { skinning, rasterises: skinning === "processor", sifts: gl.getParameter(gl.SUBPIXEL_BITS) >= 8, ...wanted };
}
