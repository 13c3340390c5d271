// The inner loops of drawing a crowd without a graphics card. This folder is AssemblyScript, which the build compiles
// to WebAssembly with SIMD and type-checks as it does. It allocates nothing: the page lays out the memory.

export { drawPiece, setLayerWindow, setMaterial, setSampling } from "./far-layer";
export { clearLayer, resolveLayer } from "./far-resolve";
export { bakeImpostor } from "./impostor";
export { clearOcclusionBuffer, cullOccluded } from "./occlusion-cull";
export { clearShadowMap, drawCasterPiece, mapBounds } from "./shadow";
export { matrices, project, projection, setMesh, setPose, skin } from "./skin";
export { copyWithBorder, downsample } from "./texture";
export { cullBackFaces, setPieceParams, writeLaterPositions, writeVertices } from "./vertex-stream";

export function firstFreeByte(): i32 {
  return <i32>__heap_base;
}
