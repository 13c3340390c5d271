import { type Address, childAddress, randomAt } from "../../core/random.ts";
import type { Path } from "../../scene/paths/path.ts";
import { type GroundPoint, stepFrom } from "../../scene/places.ts";
import type { LoadedSet } from "../../scene/set.ts";
import { bvhOf, HIGHEST_STEP_METRES } from "../../scene/set-ground.ts";
import { loadSetMesh } from "../../scene/set-mesh.ts";
import { listOf } from "../../shot/schema/values.ts";
import type { Floors } from "../floors.ts";
import type { CrowdFiles, CrowdPlacing } from "../input.ts";
import { headingFor } from "../paint.ts";
import type { Mark, PlaceErrorAt } from "../placed.ts";
import { findSeats } from "../seats/find-seats.ts";
import { layOutTiers, SEAT_DEPTH_METRES } from "../seats/tiers.ts";
import { findNamedNodes, readCsvPoints, readListedPoints } from "./points.ts";
import { layOutFormation, layOutRows } from "./rows.ts";

export interface MarkContext {
  readonly paths: Readonly<Record<string, Path>>;
  readonly set: LoadedSet;
  readonly floors: Floors;
}

async function findSeatsOnSet(
  { place, face }: CrowdPlacing,
  { models = [] }: CrowdFiles,
  { set }: MarkContext,
): Promise<Mark[]> {
  const meshes = await Promise.all(
    models.map((model) => set.pieces.find(({ asset }) => asset.hash === model.hash)?.mesh ?? loadSetMesh(model)),
  );
  return findSeats(
    {
      meshes: meshes.map(({ positions }) => positions),
      trees: [...new Set([...meshes, ...set.pieces.map(({ mesh }) => mesh)])].map(bvhOf),
      lowest: Math.min(set.ground.range[0], ...meshes.map(({ lowest }) => lowest)),
    },
    typeof place.seats === "object" ? place.seats.spacing : 0.55,
    (spot) => (face === undefined ? undefined : headingFor(face, spot)),
  );
}

async function findBareMarks(
  name: string,
  crowd: CrowdPlacing,
  files: CrowdFiles,
  context: MarkContext,
  fail: PlaceErrorAt,
): Promise<Mark[]> {
  const { points, nodes, formation, rows, tiers } = crowd.place;
  if (files.points) return readCsvPoints(files.points);
  if (Array.isArray(points)) return readListedPoints(name, points, fail);
  if (tiers) return layOutTiers(tiers, context.paths[tiers.along], fail);
  let marks: Mark[];
  if (formation) marks = layOutFormation(formation);
  else if (rows) marks = layOutRows(rows, context.paths[rows.along]);
  else if (nodes === undefined) return findSeatsOnSet(crowd, files, context);
  else {
    const names = typeof nodes === "object" && "names" in nodes ? nodes.names : nodes;
    marks = await findNamedNodes(files.models ?? [], listOf(names), fail);
  }
  // These headings are only implied, so the crowd's own wins.
  return crowd.face === undefined ? marks : marks.map((mark) => ({ ...mark, heading: undefined }));
}

/** Every place that a crowd of points, nodes, rows or seats offers, taken or not. */
export async function findMarks(
  name: string,
  crowd: CrowdPlacing,
  files: CrowdFiles,
  context: MarkContext,
  fail: PlaceErrorAt,
): Promise<Mark[]> {
  const marks = await findBareMarks(name, crowd, files, context, fail);
  const { seat: height } = crowd.place;
  if (height === undefined) return marks;
  const seat = { height, depth: SEAT_DEPTH_METRES, room: 0.7 };
  // The ground under the mark itself may be the chair, and that ahead of it a table, under which the floor lies.
  const floorAhead = (spot: GroundPoint, heading: number): number => {
    const { floors } = context;
    const ahead = stepFrom(spot, heading, 0.45);
    const under = floors.floorOf(spot);
    const floor = floors.floorOf(ahead);
    const isTable = floor > under + 0.2;
    return isTable ? floors.ground.heightAt(ahead.x, ahead.z, under + 0.05 - HIGHEST_STEP_METRES) : floor;
  };
  return marks.map((mark) => {
    const heading = mark.heading ?? headingFor(crowd.face ?? 0, mark);
    return { ...mark, heading, seat, y: floorAhead(mark, heading) };
  });
}

/** From 0 to 1: the occupancy from which a place is taken. People come in parties, so most seats fill in runs. */
export function occupancyRank(crowd: Address, { token, seat }: Mark): number {
  const [row, number] = token.split("-").map(Number);
  const own = randomAt(crowd, token);
  if (!seat || !number || randomAt(childAddress(crowd, "alone"), token) < 0.3) return own;
  const party = Math.floor((number + 3 * randomAt(crowd, row)) / 3);
  return randomAt(childAddress(crowd, row), party) * 0.9999 + own * 0.0001;
}
