import type { Document, Material, Node, Primitive, Texture } from "@gltf-transform/core";
import { Box3, Matrix3, Matrix4, Vector3 } from "three";
import { type Asset, readAsset } from "../../core/storage/assets.ts";
import { cached } from "../../core/storage/cache.ts";
import { unpack } from "../../core/storage/pack.ts";
import { readGltf } from "../../formats/gltf.ts";
import { cornersOf } from "../../formats/models/gltf-triangles.ts";
import { type MovingNode, movingNodesOf } from "../moving-nodes.ts";
import { nodesOf } from "../nodes.ts";
import type { SetMesh } from "../set-mesh.ts";
import { materialOf, pictureOf } from "./materials.ts";
import type { Bounds, Scenery, SetSurface } from "./types.ts";

export interface LoadedScenery {
  readonly scenery: Scenery;
  /** In the order of `scenery.movers`. */
  readonly movers: readonly Pick<MovingNode, "matrixAt">[];
}

/** Lower things hide too little of the sky to be worth a map. */
const STANDING_METRES = 1;

const boundsOf = ({ min, max }: Box3): Bounds => [...min, ...max];
const moversOf = (document: Document, file: string): MovingNode[] =>
  [...movingNodesOf(document, file).values()].filter(({ node }) => node.getMesh());

/** Joins primitives, each under its own matrix. */
function merge(parts: readonly (readonly [Primitive, Matrix4])[]): Omit<SetSurface, "material"> {
  const countOf = (primitive: Primitive): number => primitive.getAttribute("POSITION")?.getCount() ?? 0;
  const count = parts.reduce((sum, [primitive]) => sum + countOf(primitive), 0);
  const [positions, normals, uvs, colours] = [3, 3, 4, 4].map((size) => new Float32Array(size * count));
  const [indices, point, pair, triple] = [[] as number[], new Vector3(), [0, 0], [0, 0, 0]];
  colours.fill(1);
  let at = 0;
  for (const [primitive, matrix] of parts) {
    const [position, normal, first, second, colour] = ["POSITION", "NORMAL", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0"].map(
      (name) => primitive.getAttribute(name),
    );
    if (!position) continue;
    const turning = new Matrix3().getNormalMatrix(matrix);
    for (const corner of cornersOf(primitive)) indices.push(at + corner);
    for (let vertex = 0, end = position.getCount(); vertex < end; vertex++, at++) {
      point
        .fromArray(position.getElement(vertex, triple))
        .applyMatrix4(matrix)
        .toArray(positions, 3 * at);
      if (normal)
        point
          .fromArray(normal.getElement(vertex, triple))
          .applyNormalMatrix(turning)
          .toArray(normals, 3 * at);
      if (first) uvs.set(first.getElement(vertex, pair), 4 * at);
      if (second) uvs.set(second.getElement(vertex, pair), 4 * at + 2);
      if (colour) colours.set(colour.getElement(vertex, []), 4 * at);
    }
  }
  return { positions, normals, uvs, colours, indices: Uint32Array.from(indices) };
}

async function bake(asset: Asset, { positions, lowest }: SetMesh): Promise<Scenery> {
  const { document } = await readGltf(await readAsset(asset), asset.name);
  const movers = new Set(moversOf(document, asset.name).map(({ node }) => node));
  const [standing, point, floor] = [new Box3(), new Vector3(), Math.min(0, lowest)];
  for (let at = 0; at < positions.length; at += 3)
    if (positions[at + 1] > floor + STANDING_METRES) standing.expandByPoint(point.fromArray(positions, at));
  const centre = new Box3().setFromArray(positions).getCenter(new Vector3()).round();
  const used: Texture[] = [];
  const surfacesOf = (nodes: readonly Node[], matrixOf: (node: Node) => Matrix4): SetSurface[] => {
    const groups = new Map<Material | null, [Primitive, Matrix4][]>();
    for (const node of nodes)
      for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
        if (!groups.has(primitive.getMaterial())) groups.set(primitive.getMaterial(), []);
        groups.get(primitive.getMaterial())?.push([primitive, matrixOf(node)]);
      }
    return [...groups].map(([material, parts]) => ({ ...merge(parts), material: materialOf(material, used) }));
  };
  const still = nodesOf(document).filter((node) => !movers.has(node));
  const centred = new Matrix4().makeTranslation(centre.clone().negate());
  const fixed = surfacesOf(still, (node) => new Matrix4().fromArray(node.getWorldMatrix()).premultiply(centred));
  const moving = [...movers].map((node, mover) =>
    surfacesOf([node], () => new Matrix4()).map((each) => ({ ...each, mover })),
  );
  return {
    centre: centre.toArray(),
    surfaces: [...fixed, ...moving.flat()].filter(({ indices }) => indices.length > 0),
    pictures: await Promise.all(used.map((texture) => pictureOf(texture, asset.name))),
    standing: standing.isEmpty() ? undefined : boundsOf(standing.expandByPoint(standing.min.clone().setY(floor))),
    movers: moving.map((surfaces) =>
      boundsOf(
        surfaces.reduce(
          (box, each) => box.union(new Box3().setFromArray(each.positions)),
          new Box3(point.set(0, 0, 0).clone(), point.clone()),
        ),
      ),
    ),
  };
}

export async function loadScenery(asset: Asset, mesh: SetMesh): Promise<LoadedScenery> {
  const scenery = unpack<Scenery>(await cached("picture", ["scenery", asset.hash], () => bake(asset, mesh)));
  if (scenery.movers.length === 0) return { scenery, movers: [] };
  return { scenery, movers: moversOf((await readGltf(await readAsset(asset), asset.name)).document, asset.name) };
}
