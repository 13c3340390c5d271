// Everything that people are made of, by path: `tables`, `morphs`, `tiles`, `part/ZONE/NAME`, `texture/NAME`,
// `face/NAME`, `font/NAME`, `aspect/HASH`, `model/HASH`, `summary/HASH` and `vehicle/DESIGN`. The page fetches the same
// paths.

import { unpack } from "../core/storage/pack.ts";
import type { Cast } from "./cast.ts";
import { packedFacePiece } from "./face/store.ts";
import { ownHashOf } from "./features.ts";
import {
  packedModelSummary,
  packedOwnModel,
  packedOwnPart,
  packedOwnTexture,
  packedVehicleDesign,
} from "./imported/store.ts";
import { packedOffThread } from "./kit/bakers.ts";
import { packedBodyTables, packedMorphTable } from "./kit/body-store.ts";
import { packedBuiltIn } from "./kit/store.ts";
import type { KitTexture, PersonMesh } from "./mesh.ts";
import { assetsToBuild, assetsToMeasure, buildMesh, type Person } from "./person.ts";
import type { AssetLookup } from "./source.ts";

/** The users' files that a job holds. */
export type CastFiles = Pick<Cast, "images" | "own">;

const NO_SOURCES: CastFiles = { images: {}, own: {} };

export function loadPackedAsset(path: string, { images, own }: CastFiles = NO_SOURCES): Promise<Uint8Array> {
  const kind = path.split("/")[0];
  const name = path.slice(path.indexOf("/") + 1);
  if (kind === "tables") return packedBodyTables();
  if (kind === "morphs") return packedMorphTable();
  if (kind === "face") return packedFacePiece(name, images);
  if (kind === "model") return packedOwnModel(own, name);
  if (kind === "summary") return packedModelSummary(own, name);
  if (kind === "vehicle") return packedVehicleDesign(name);
  const ownPart = kind === "part" && ownHashOf(name.split("/")[1]);
  if (ownPart) return packedOwnPart(own, ownPart);
  if (kind === "texture" && name.startsWith("own/")) return packedOwnTexture(own, name);
  // The threads do not hold the job's pictures.
  return kind === "aspect" || path.startsWith("texture/picture/") ? packedBuiltIn(path, images) : packedOffThread(path);
}

export async function loadTexture(name: string, files?: CastFiles): Promise<KitTexture> {
  return unpack(await loadPackedAsset(`texture/${name}`, files));
}

/** A path names its content, so what one job has read serves the next. */
const held = new Map<string, unknown>();

const lookUp = <T>(path: string): T => held.get(path) as T;

export async function loadAssets(paths: readonly string[], files?: CastFiles): Promise<AssetLookup> {
  const missing = [...new Set(paths)].filter((path) => !held.has(path));
  await Promise.all(missing.map(async (path) => held.set(path, unpack(await loadPackedAsset(path, files)))));
  return lookUp;
}

/** Loads what `measurePerson` needs for anyone of that cast, and for the plain people whom impostors are pictures of. */
export function loadSizingAssets(cast: Cast): Promise<AssetLookup> {
  const stated = Object.values(cast.templates).map((template) => template.stated);
  return loadAssets([{}, ...stated].flatMap(assetsToMeasure), cast);
}

export async function buildPersonMesh(person: Person, level: number, files?: CastFiles): Promise<PersonMesh> {
  return buildMesh(await loadAssets(assetsToBuild(person.recipe, level), files), person, level);
}
