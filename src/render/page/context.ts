import { rendererName } from "./method.ts";

/** A WebGL 2 context with no visible surface, and the name of what draws it. */
export function openContext(): { gl: WebGL2RenderingContext; renderer: string } | undefined {
  const gl = document
    .createElement("canvas")
    .getContext("webgl2", { antialias: false, depth: false, powerPreference: "high-performance" });
  return gl ? { gl, renderer: rendererName(gl) } : undefined;
}

/** Pixels leave a page fastest as a Blob. */
export async function postPixels(request: number, pixels: Uint8Array<ArrayBuffer>): Promise<void> {
  const response = await fetch(`pixels/${request}`, { method: "POST", body: new Blob([pixels]) });
  if (!response.ok) throw new Error("The pixels were not taken.");
}
