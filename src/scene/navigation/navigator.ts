import { importNavMesh, init, type NavMesh, NavMeshQuery } from "recast-navigation";
import { ShapeUtils, Vector2 } from "three";
import { clamp, upTo } from "../../core/math/scalar.ts";
import { once } from "../../core/memo.ts";
import { byContent } from "../../core/storage/assets.ts";
import { cached } from "../../core/storage/cache.ts";
import { unpack } from "../../core/storage/pack.ts";
import { toGroundPoint } from "../places.ts";
import type { LoadedSet } from "../set.ts";
import { type BakedNavmesh, bakeNavmesh, type Extent } from "./navmesh.ts";
import { Walls } from "./walls.ts";

export interface Point {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** The corners after the start. The last is the goal, or else the nearest place to it that can be reached. */
export interface Route {
  readonly corners: readonly Point[];
  readonly reaches: boolean;
}

type Polygon = readonly (readonly number[])[];

const MARGIN_METRES = 4;
/** A set wider than this is baked only round the crowds, in steps that small changes to the shot seldom cross. */
const WHOLE_SET_METRES = 160;
const STEP_METRES = 40;
const SEARCH = { maxNodes: 16384, maxPathPolys: 2048, maxStraightPathPoints: 512 };
/** A goal may lie this far inside a wall, as one on a door or a counter does. */
const NEAR_ENOUGH_METRES = 0.6;
const SAME_LEVEL_METRES = 0.38;

/** A polygon's sides, and its inside at every height, so that nobody can stand there. With heights, it is on that floor only. */
function prismOf(polygon: Polygon, [lowest, highest]: readonly number[]): Float32Array {
  const corners = polygon.map(toGroundPoint);
  const heights = corners.flatMap(({ y }) => y ?? []);
  const low = heights.length > 0 ? Math.min(...heights) : lowest;
  const high = (heights.length > 0 ? Math.max(...heights) : highest) + 1;
  const at = (corner: number, y: number): number[] => [
    corners[corner % corners.length].x,
    y,
    corners[corner % corners.length].z,
  ];
  const sides = corners.flatMap((_, i) => [
    at(i, low),
    at(i + 1, low),
    at(i, high),
    at(i, high),
    at(i + 1, low),
    at(i + 1, high),
  ]);
  const triangles = ShapeUtils.triangulateShape(
    corners.map(({ x, z }) => new Vector2(x, z)),
    [],
  ).flat();
  const lids = upTo(Math.ceil(high - low)).flatMap((level) => triangles.map((corner) => at(corner, low + level + 1)));
  return Float32Array.from([...sides, ...lids].flat());
}

function extentOf(solids: readonly Float32Array[], floor: number, actionBounds: () => readonly number[]): Extent {
  const low: [number, number, number] = [1e9, floor, 1e9];
  const high: [number, number, number] = [-1e9, floor, -1e9];
  for (const positions of solids)
    for (let i = 0; i < positions.length; i++) {
      low[i % 3] = Math.min(low[i % 3], positions[i]);
      high[i % 3] = Math.max(high[i % 3], positions[i]);
    }
  const box = Math.max(high[0] - low[0], high[2] - low[2]) > WHOLE_SET_METRES ? actionBounds() : undefined;
  for (const axis of [0, 2]) {
    const least = Math.floor(low[axis] - MARGIN_METRES);
    const most = Math.ceil(high[axis] + MARGIN_METRES);
    low[axis] = box
      ? clamp((Math.floor(box[axis / 2] / STEP_METRES) - 1) * STEP_METRES, least, most - MARGIN_METRES)
      : least;
    high[axis] = box
      ? clamp((Math.ceil(box[2 + axis / 2] / STEP_METRES) + 1) * STEP_METRES, low[axis] + MARGIN_METRES, most)
      : most;
  }
  return [
    [low[0], floor - 0.5, low[2]],
    [high[0], high[1] + 3, high[2]],
  ];
}

/** Finds routes through a set. Beyond its navmesh the ground is open. */
export class Navigator {
  private readonly query: NavMeshQuery;

  private constructor(
    private readonly mesh: NavMesh,
    readonly walls: Walls,
    private readonly extent: Extent,
  ) {
    this.query = new NavMeshQuery(mesh, SEARCH);
  }

  /**
   * Gives undefined if there is nothing to walk round. `actionBounds` gives the least x and z that the crowds use, and
   * then the greatest.
   */
  static async open(
    { pieces, ground }: LoadedSet,
    obstacles: readonly Polygon[],
    actionBounds: () => readonly number[],
  ): Promise<Navigator | undefined> {
    const meshes = (floors: boolean): Float32Array[] => [
      ...new Set(pieces.filter(({ roles }) => roles.includes("ground") === floors).map(({ mesh }) => mesh.positions)),
    ];
    const blocks = [...meshes(false), ...obstacles.map((polygon) => prismOf(polygon, ground.range))];
    const solids = [...meshes(true), ...blocks];
    if (solids.every(({ length }) => length === 0)) return undefined;
    const extent = extentOf(solids, ground.range[0], actionBounds);
    const [[x, , z], [farX, , farZ]] = extent;
    const corners = [
      [x, z],
      [x, farZ],
      [farX, farZ],
      [x, z],
      [farX, farZ],
      [farX, z],
    ];
    const plane = Float32Array.from(corners.flatMap(([a, b]) => [a, ground.range[0], b]));
    const sources = byContent(pieces.map(({ asset, roles }) => ({ asset, roles })));
    const { data, walls } = unpack<BakedNavmesh>(
      await cached("paths", ["navmesh", sources, obstacles, extent], () =>
        bakeNavmesh([plane, ...meshes(true)], blocks, extent),
      ),
    );
    await init();
    return new Navigator(importNavMesh(data.slice()).navMesh, new Walls(walls), extent);
  }

  /** The nearest place that is well inside the navmesh's rim. */
  private clampToExtent({ x, y, z }: Point): Point {
    const [low, high] = this.extent;
    return { x: clamp(x, low[0] + 1, high[0] - 1), y, z: clamp(z, low[2] + 1, high[2] - 1) };
  }

  /** The ID of the navmesh polygon nearest to a place, or 0. All places on one polygon can reach the same goals. */
  nearestPolygon(place: Point): number {
    return this.query.findNearestPoly(this.clampToExtent(place)).nearestRef;
  }

  /** The nearest walkable place within that many metres on the same floor. Beyond the navmesh, any place is one. */
  nearestPlace(place: Point, metres: number): Point | undefined {
    const inside = this.clampToExtent(place);
    if (inside.x !== place.x || inside.z !== place.z) return place;
    const halfExtents = { x: metres, y: SAME_LEVEL_METRES, z: metres };
    const { nearestRef, nearestPoint } = this.query.findNearestPoly(place, { halfExtents });
    const isNear = Math.hypot(nearestPoint.x - place.x, nearestPoint.z - place.z) <= metres;
    return nearestRef !== 0 && isNear && Math.abs(nearestPoint.y - place.y) <= SAME_LEVEL_METRES
      ? nearestPoint
      : undefined;
  }

  /** A number that is the same for all places between which people can walk. It is -1 where nobody can stand. */
  islandOf(place: Point): number {
    const polygon = this.nearestPolygon(place);
    return polygon === 0 ? -1 : this.islands()[this.mesh.decodePolyId(polygon).tilePolygonIndex];
  }

  private readonly islands = once((): Int32Array => {
    const tile = this.mesh.getTile(0);
    const islands = new Int32Array(tile.header()?.polyCount() ?? 0).fill(-1);
    for (let first = 0; first < islands.length; first++) {
      const reached = islands[first] < 0 ? [first] : [];
      for (const index of reached) {
        if (islands[index] >= 0) continue;
        islands[index] = first;
        const polygon = tile.polys(index);
        // Detour counts a polygon's neighbours from 1, and has 0 for a wall.
        for (const edge of upTo(polygon.vertCount())) if (polygon.neis(edge) > 0) reached.push(polygon.neis(edge) - 1);
      }
    }
    return islands;
  });

  findRoute(from: Point, goal: Point): Route {
    const start = this.clampToExtent(from);
    const end = this.clampToExtent(goal);
    const { path } = this.query.computePath(start, end, { ...SEARCH, halfExtents: { x: 2, y: 1, z: 2 } });
    if (path.length === 0) return { corners: [goal], reaches: false };
    const last = path[path.length - 1];
    const beyond = end.x !== goal.x || end.z !== goal.z;
    const reaches =
      Math.hypot(last.x - end.x, last.z - end.z) < NEAR_ENOUGH_METRES && (beyond || Math.abs(last.y - end.y) < 1);
    return { corners: [...path.slice(1, -1), reaches && beyond ? goal : last], reaches };
  }

  close(): void {
    this.query.destroy();
    this.mesh.destroy();
  }
}
