import { hashBytes } from "../../core/storage/hash.ts";
import { bakePath } from "../../scene/paths/path.ts";
import type { SetSource } from "../../scene/set.ts";
import { canPlaceStations } from "../../shot/checks/references.ts";
import type { LoadedShot } from "../../shot/load.ts";
import { DEFAULT_SET_ROLES } from "../../shot/schema/set.ts";
import type { PlaceErrorAt } from "../placed.ts";
import { buildSeating, buildTerrace, encodeStandGlb, type StandMesh } from "./stand-mesh.ts";
import { layOutTiers } from "./tiers.ts";

/**
 * Builds the meshes of the shot's tiers, or without `all` only of those that have `build`. Crowds with equal tiers
 * share one stand, in the first crowd's colour.
 */
export function buildStandMeshes(loaded: LoadedShot, all: boolean): StandMesh[] {
  const { shot, errorAt } = loaded;
  const seen = new Set<string>();
  const placings = [
    ...Object.entries(shot.crowds).map(([name, { place }]) => ({ ...place, at: ["crowds", name, "place"] })),
    ...Object.entries(shot.stations).flatMap(([name, place]) =>
      canPlaceStations(loaded, name) ? { ...place, at: ["stations", name] } : [],
    ),
  ];
  return placings.flatMap(({ tiers, at }) => {
    const shape = JSON.stringify({ ...tiers, color: undefined });
    if (!tiers || !(all || tiers.build) || seen.has(shape)) return [];
    seen.add(shape);
    const fail: PlaceErrorAt = (keys, problem, remedy) => errorAt([...at, ...keys], problem, remedy);
    const path = bakePath(tiers.along, shot.paths[tiers.along], errorAt);
    const seating = buildSeating(tiers, layOutTiers(tiers, path, fail));
    return [...(tiers.rise > 0 ? [buildTerrace(tiers, path)] : []), ...(seating.positions.length > 0 ? [seating] : [])];
  });
}

/** The stands that a shot's tiers add to its set. Seats are only drawn: it is the terrace that is stood on. */
export function buildStands(loaded: LoadedShot): Promise<SetSource[]> {
  return Promise.all(
    buildStandMeshes(loaded, false).map(async (mesh): Promise<SetSource> => {
      const content = await encodeStandGlb([mesh]);
      const asset = { name: `${mesh.name}.glb`, hash: hashBytes(content), content };
      return { asset, roles: mesh.name === "Seats" ? ["visible", "shadow"] : DEFAULT_SET_ROLES };
    }),
  );
}
