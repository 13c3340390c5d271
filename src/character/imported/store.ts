// Users' own assets, each baked once on a machine and known by its content.

import { WorkError } from "../../core/errors.ts";
import { byContent, readAsset } from "../../core/storage/assets.ts";
import { cached } from "../../core/storage/cache.ts";
import { hashData } from "../../core/storage/hash.ts";
import { unpack } from "../../core/storage/pack.ts";
import type { SourceModel } from "../../formats/models/model.ts";
import { modelOfScene } from "../../formats/models/scene-model.ts";
import { NO_FILES, type SceneFiles } from "../../formats/scene/importer.ts";
import { importScene } from "../../formats/scene/importers.ts";
import { openScene } from "../../formats/scene/scene-asset.ts";
import { bakePart } from "../kit/baking/part.ts";
import type { KitTexture } from "../mesh.ts";
import { bakeDesign, bakeVehicle } from "../vehicles/bake.ts";
import type { DesignName } from "../vehicles/designs.ts";
import { bakeSheet, bareTexture, dyedTexture } from "./bake/look/texture.ts";
import { type BakedModel, bakeModel } from "./bake/model.ts";
import { type ImportedAssets, type ModelFile, partKey } from "./casting.ts";
import { dyeingsOf } from "./dyeing.ts";
import type { ImportedModel, ModelSkeleton, ModelSummary } from "./model-types.ts";
import { BARE_TEXTURE } from "./model-types.ts";
import { type PartSource, partDesign, partDoubts, partSheets } from "./parts/design.ts";
import { headCover } from "./parts/neck.ts";
import { reachesOfPart } from "./parts/reach.ts";

type Sources = ImportedAssets["own"];

export const hashModelFile = (source: ModelFile): string => hashData(byContent(source));

/** Serves the pictures that a library entry lists, by the last part of the name that the model gives each. */
function filesOfPictures(pictures: ModelFile["pictures"]): SceneFiles {
  const bare = (name: string): string => name.replace(/^.*[/\\]/, "");
  return {
    ...NO_FILES,
    async openPicture(name) {
      const found =
        pictures.find(({ named }) => named === name) ?? pictures.find(({ named }) => bare(named) === bare(name));
      return found && { name: found.asset.name, bytes: await readAsset(found.asset) };
    },
  };
}

export async function readSource({ asset, pictures }: ModelFile): Promise<SourceModel> {
  if (pictures.length === 0) return modelOfScene((await openScene(asset, true)).scene);
  return modelOfScene(
    await importScene({ name: asset.name, bytes: await readAsset(asset) }, filesOfPictures(pictures)),
  );
}

function sourceOf(own: Sources, hash: string): ModelFile {
  if (Object.hasOwn(own, hash)) return own[hash];
  throw new WorkError(`The job has no model ${hash}.`, "Run the command again.");
}

async function baked(own: Sources, hash: string): Promise<BakedModel> {
  const source = sourceOf(own, hash);
  const bake = async (): Promise<BakedModel> => {
    const model = await readSource(source);
    return source.vehicle ? bakeVehicle(model, source, source.vehicle) : bakeModel(model, source);
  };
  return unpack(await cached("own", ["own", hash], bake));
}

/** The `ImportedModel` of a built-in vehicle, packed. It is baked just as a user's is. */
export function packedVehicleDesign(name: string): Promise<Uint8Array> {
  return cached("own", ["vehicle design", name], async () => (await bakeDesign(name as DesignName)).model);
}

/** An `ImportedModel`, packed for the page. */
export function packedOwnModel(own: Sources, hash: string): Promise<Uint8Array> {
  return cached("own", ["own model", hash], async () => (await baked(own, hash)).model);
}

export async function loadImportedModel(own: Sources, hash: string): Promise<ImportedModel> {
  return unpack(await packedOwnModel(own, hash));
}

/** A `ModelSummary`, packed. It is enough to pose a model, without reading its meshes. */
export function packedModelSummary(own: Sources, hash: string): Promise<Uint8Array> {
  return cached("own", ["own outline", hash], async (): Promise<ModelSummary> => {
    const { anatomy, recognisedBy, joints, doubts } = await loadImportedModel(own, hash);
    return { anatomy, recognisedBy, joints, doubts };
  });
}

export async function loadModelSummary(own: Sources, hash: string): Promise<ModelSummary> {
  return unpack(await packedModelSummary(own, hash));
}

export async function loadModelSkeleton(own: Sources, hash: string): Promise<ModelSkeleton | undefined> {
  return (await baked(own, hash)).skeleton;
}

/** A `KitTexture`, packed, for a piece's texture name that begins with `own/`. */
export function packedOwnTexture(own: Sources, name: string): Promise<Uint8Array> {
  return cached("own", ["own texture", name], async (): Promise<KitTexture> => {
    if (name === BARE_TEXTURE) return bareTexture();
    const [, hash, number, look, vary] = name.split("/");
    const source = sourceOf(own, hash);
    if (source.part) {
      const sheets = await partSheets(await readSource(source), source as PartSource);
      return bakeSheet(sheets[Number(number)], source.asset.name);
    }
    const { model, sheets } = await baked(own, hash);
    const sheet = sheets[Number(number)];
    const dyeings = dyeingsOf(model.palette, Number(look ?? 0), Number(vary));
    if (!dyeings) return bakeSheet(sheet, source.asset.name);
    const plain = unpack<KitTexture>(await packedOwnTexture(own, `own/${hash}/${number}`));
    return dyedTexture(plain, sheet.regions, model.palette, dyeings);
  });
}

/** What a part is known by in features, and what of it is guessed or not shown. Finding those out checks the file. */
export async function checkPart(source: PartSource): Promise<{ key: string; doubts: readonly string[] }> {
  const hash = hashModelFile(source);
  const check = async (): Promise<{ key: string; doubts: string[] }> => {
    const model = await readSource(source);
    const { shape } = await partDesign(model, source, hash);
    return { key: partKey(hash, reachesOfPart(shape)), doubts: partDoubts(model, source) };
  };
  return unpack(await cached("own", ["own part key", hash], check));
}

/** A `Part`, packed. */
export function packedOwnPart(own: Sources, key: string): Promise<Uint8Array> {
  return cached("own", ["own part", key], async () => {
    const source = sourceOf(own, key) as PartSource;
    const design = await partDesign(await readSource(source), source, key);
    const part = await bakePart(source.part.zone, design, async (name) => unpack(await packedOwnTexture(own, name)));
    return source.part.zone === "head" ? { ...part, cover: headCover() } : part;
  });
}
