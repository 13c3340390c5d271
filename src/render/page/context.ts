/** A WebGL 2 context with no visible surface, and the name of what draws it. */
export function openContext(): { gl: WebGL2RenderingContext; renderer: string } | undefined {
  const gl = document
    .createElement("canvas")
    .getContext("webgl2", { antialias: false, depth: false, powerPreference: "high-performance" });
  if (!gl) return undefined;
  const names = gl.getExtension("WEBGL_debug_renderer_info");
  return { gl, renderer: gl.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER) };
}

/** Pixels leave a page fastest as a Blob. */
export async function postPixels(request: number, pixels: Uint8Array<ArrayBuffer>): Promise<void> {
  const response = await fetch(`pixels/${request}`, { method: "POST", body: new Blob([pixels]) });
  if (!response.ok) throw new Error("The pixels were not taken.");
}
