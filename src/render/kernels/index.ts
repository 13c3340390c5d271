// The inner loops of drawing a crowd without a graphics card. This folder is AssemblyScript, which the build compiles
// to WebAssembly with SIMD and type-checks as it does. It allocates nothing: the page lays out the memory.
export { bakeCard } from "./card";
export { drawPiece, layerWindow, setLight, setMaterial } from "./layer";
export { clearLayer, resolveLayer } from "./layer-resolve";
export { castPiece, clearMap, mapBounds } from "./shadow";
export { clearSieve, sift } from "./sieve";
export { matrices, project, projection, setMesh, setPose, skin } from "./skin";
export { keepFacing, setDress, writeLater, writeVertices } from "./stream";
export { borderPicture, halvePicture } from "./texture";

export function firstFreeByte(): i32 {
  return <i32>__heap_base;
}
