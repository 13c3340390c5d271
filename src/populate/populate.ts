import { LIMITS } from "../core/limits.ts";
import { DEGREE } from "../core/math/scalar.ts";
import { counted } from "../core/text.ts";
import type { Path } from "../scene/path.ts";
import { type Spot, spotOf } from "../scene/places.ts";
import type { ErrorAt } from "../shot/load.ts";
import type { Placing } from "../shot/schema/placing.ts";
import type { Shot } from "../shot/shot.ts";
import { areaRegion, firstCrossing, pathRegion, type Region, strokeRegion } from "./regions.ts";
import { Claims, type Coat, densityFor, scatter } from "./scatter.ts";

/** Who stands where at the origin. */
export interface PlacedAgent extends Spot {
  /** `CROWD/TOKEN`. */
  readonly id: string;
  readonly crowd: string;
  /** Radians, where a point gives one. */
  readonly heading?: number;
}

export interface Population {
  readonly agents: readonly PlacedAgent[];
  readonly warnings: readonly string[];
}

type Fail = (path: readonly (string | number)[], problem: string, remedy: string) => Error;

function onPoints(crowd: string, points: NonNullable<Placing["points"]>, fail: Fail): PlacedAgent[] {
  const ids = new Set<string>();
  return points.map((point, index) => {
    const { at, id: token = index, heading } = Array.isArray(point) ? { at: point } : point;
    const id = `${crowd}/${token}`;
    if (ids.has(id)) throw fail(["points", index], `Two points would both be the agent ${id}.`, "Give one another id.");
    ids.add(id);
    return { id, crowd, ...spotOf(at), heading: heading === undefined ? undefined : heading * DEGREE };
  });
}

function regionOf({ area, path }: Placing, paths: Readonly<Record<string, Path>>, fail: Fail): Region | undefined {
  if (!area) return path ? pathRegion(paths[path]) : undefined;
  const crossing = firstCrossing(area);
  if (crossing >= 0)
    throw fail(
      ["area", crossing],
      "The area's edge from this corner crosses another of its edges.",
      "List the corners in order around it.",
    );
  return areaRegion(area);
}

/** Places every crowd. A change to one moves nobody else, except where an earlier crowd takes a later one's site. */
export function populate(
  shot: Pick<Shot, "seed" | "crowds">,
  paths: Readonly<Record<string, Path>>,
  errorAt: ErrorAt,
): Population {
  const [claims, warnings] = [new Claims(), [] as string[]];
  let expected = 0;
  const agents = Object.entries(shot.crowds).flatMap(([crowd, { place }]): PlacedAgent[] => {
    const fail: Fail = (path, problem, remedy) => errorAt(["crowds", crowd, "place", ...path], problem, remedy);
    if (place.points) {
      const placed = onPoints(crowd, place.points, fail);
      for (const agent of placed) claims.addSpot(agent);
      return placed;
    }
    const region = regionOf(place, paths, fail);
    const coats: Coat[] = (place.paint ?? []).map((stroke) => ({
      region: strokeRegion(stroke),
      density: stroke.erase ? 0 : stroke.density,
    }));
    expected += coats.reduce(
      (sum, coat) => sum + coat.region.area * coat.density,
      place.count ?? (region?.area ?? 0) * (place.density ?? 0),
    );
    if (expected > LIMITS.agents)
      throw fail(
        [],
        `This brings the shot to about ${counted(Math.round(expected), "agent")}, past the limit of ${counted(LIMITS.agents, "agent")}.`,
        "Lower the density, or shrink the region.",
      );
    if (region) {
      const { density, unplaced } =
        place.count === undefined
          ? { density: place.density ?? 0, unplaced: 0 }
          : densityFor(shot.seed, region, place.count, claims);
      if (unplaced > 0)
        warnings.push(
          `The crowd "${crowd}" has room for ${(place.count ?? 0) - unplaced}. Widen it for the other ${unplaced}.`,
        );
      coats.unshift({ region, density });
    }
    const sites = scatter(shot.seed, coats, claims);
    claims.addCoats(coats);
    if (sites.length === 0 && place.count === undefined)
      warnings.push(`The crowd "${crowd}" is empty. Widen it, or raise its density.`);
    return sites.map(({ token, x, y, z }) => ({ id: `${crowd}/${token}`, crowd, x, y, z }));
  });
  return { agents, warnings };
}
