import { type Node, Primitive } from "@gltf-transform/core";
import { Matrix3, Matrix4, Vector3 } from "three";
import { InputError } from "../core/errors.ts";
import { upTo } from "../core/math/scalar.ts";
import { type Asset, readAsset } from "../core/storage/assets.ts";
import { cached } from "../core/storage/cache.ts";
import { unpack } from "../core/storage/pack.ts";
import { readGltf } from "../formats/gltf.ts";

/** A set file's triangles in world space, three vertices each. */
export interface SetMesh {
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  /** Linear red, green and blue. */
  readonly colours: Float32Array;
  readonly lowest: number;
  readonly highest: number;
}

function cornersOf(primitive: Primitive): number[] {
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

function addNode(node: Node, out: Record<"positions" | "normals" | "colours", number[]>): void {
  const matrix = new Matrix4().fromArray(node.getWorldMatrix());
  const [turning, mirrored] = [new Matrix3().getNormalMatrix(matrix), matrix.determinant() < 0];
  for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
    const [position, normal, colour] = ["POSITION", "NORMAL", "COLOR_0"].map((name) => primitive.getAttribute(name));
    const tint = primitive.getMaterial()?.getBaseColorFactor() ?? [0.35, 0.35, 0.35];
    const corners = position ? cornersOf(primitive) : [];
    for (let at = 0; at < corners.length; at += 3) {
      const triangle = mirrored ? corners.slice(at, at + 3).reverse() : corners.slice(at, at + 3);
      const [a, b, c] = triangle.map((corner) =>
        new Vector3().fromArray(position?.getElement(corner, []) ?? []).applyMatrix4(matrix),
      );
      const flat = b.clone().sub(a).cross(c.clone().sub(a)).normalize();
      out.positions.push(...a.toArray(), ...b.toArray(), ...c.toArray());
      for (const corner of triangle) {
        out.normals.push(
          ...(normal
            ? new Vector3().fromArray(normal.getElement(corner, [])).applyNormalMatrix(turning)
            : flat
          ).toArray(),
        );
        out.colours.push(...upTo(3).map((k) => tint[k] * (colour?.getElement(corner, [] as number[])[k] ?? 1)));
      }
    }
  }
}

async function bakeSetMesh(asset: Asset): Promise<SetMesh> {
  const root = (await readGltf(await readAsset(asset), asset.name)).document.getRoot();
  const out = { positions: [] as number[], normals: [] as number[], colours: [] as number[] };
  (root.getDefaultScene() ?? root.listScenes()[0])?.traverse((node) => addNode(node, out));
  if (out.positions.length === 0)
    throw new InputError({ file: asset.name }, "The set has no triangles.", "Export it with its meshes.");
  if (!out.positions.every(Number.isFinite))
    throw new InputError(
      { file: asset.name },
      "Some of the set's points are not numbers.",
      "Mend its meshes and export it again.",
    );
  const positions = Float32Array.from(out.positions);
  const heights = positions.filter((_, i) => i % 3 === 1).sort();
  return {
    positions,
    normals: Float32Array.from(out.normals),
    colours: Float32Array.from(out.colours),
    lowest: heights[0],
    highest: heights[heights.length - 1],
  };
}

export async function loadSetMesh(asset: Asset): Promise<SetMesh> {
  return unpack(await cached("paths", ["set", asset.hash], () => bakeSetMesh(asset)));
}
