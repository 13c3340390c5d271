import { Primitive } from "@gltf-transform/core";
import { upTo } from "../../core/math/scalar.ts";

/** Three vertices for each of a primitive's triangles. Points and lines have none. */
export function cornersOf(primitive: Primitive): number[] {
  const listed = Array.from<number>(
    primitive.getIndices()?.getArray() ?? upTo(primitive.getAttribute("POSITION")?.getCount() ?? 0),
  );
  const mode = primitive.getMode();
  if (mode === Primitive.Mode.TRIANGLES) return listed.slice(0, listed.length - (listed.length % 3));
  if (mode !== Primitive.Mode.TRIANGLE_STRIP && mode !== Primitive.Mode.TRIANGLE_FAN) return [];
  return listed
    .slice(2)
    .flatMap((last, i) =>
      mode === Primitive.Mode.TRIANGLE_FAN
        ? [listed[0], listed[i + 1], last]
        : [listed[i + (i % 2)], listed[i + 1 - (i % 2)], last],
    );
}
