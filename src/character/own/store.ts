// Users' own assets, each baked once on a machine and known by its content.
import { WorkError } from "../../core/errors.ts";
import { byContent, readAsset } from "../../core/storage/assets.ts";
import { cached } from "../../core/storage/cache.ts";
import { hashData } from "../../core/storage/hash.ts";
import { unpack } from "../../core/storage/pack.ts";
import type { SourceModel } from "../../formats/models/model.ts";
import { readModel } from "../../formats/models/read-model.ts";
import { bakePart } from "../kit/baking/part.ts";
import type { KitTexture } from "../person/mesh-types.ts";
import { bakeSheet, bareTexture, dyedTexture } from "./bake/look/texture.ts";
import { type BakedModel, bakeModel } from "./bake/model.ts";
import { type OwnCasting, type OwnSource, partKey } from "./casting.ts";
import { dyeingsOf } from "./dyeing.ts";
import type { OwnModel, OwnOutline, OwnSkeleton } from "./model-types.ts";
import { type PartSource, partDesign, partSheets } from "./parts/design.ts";
import { headCover } from "./parts/neck.ts";
import { reachesOfPart } from "./parts/reach.ts";
import { BARE_TEXTURE } from "./person.ts";

type Sources = OwnCasting["own"];

export const ownHash = (source: OwnSource): string => hashData(byContent(source));

export async function readSource({ asset, pictures }: OwnSource): Promise<SourceModel> {
  const beside = new Map<string, Uint8Array>();
  for (const picture of pictures) beside.set(picture.named, await readAsset(picture.asset));
  return readModel(await readAsset(asset), asset.name, (name) => beside.get(name));
}

function sourceOf(own: Sources, hash: string): OwnSource {
  if (Object.hasOwn(own, hash)) return own[hash];
  throw new WorkError(`The job has no model ${hash}.`, "Run the command again.");
}

async function baked(own: Sources, hash: string): Promise<BakedModel> {
  const source = sourceOf(own, hash);
  return unpack(await cached("own", ["own", hash], async () => bakeModel(await readSource(source), source)));
}

/** An `OwnModel`, packed for the page. */
export function packedOwnModel(own: Sources, hash: string): Promise<Uint8Array> {
  return cached("own", ["own model", hash], async () => (await baked(own, hash)).model);
}

export async function loadOwnModel(own: Sources, hash: string): Promise<OwnModel> {
  return unpack(await packedOwnModel(own, hash));
}

/** Enough to pose a model, without reading its meshes. */
export async function loadOwnOutline(own: Sources, hash: string): Promise<OwnOutline> {
  const outline = async (): Promise<OwnOutline> => {
    const { anatomy, recognisedBy, joints, doubts } = await loadOwnModel(own, hash);
    return { anatomy, recognisedBy, joints, doubts };
  };
  return unpack(await cached("own", ["own outline", hash], outline));
}

export async function loadOwnSkeleton(own: Sources, hash: string): Promise<OwnSkeleton> {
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
    const [sheet, dyeings] = [sheets[Number(number)], dyeingsOf(model.palette, Number(look ?? 0), Number(vary))];
    if (!dyeings) return bakeSheet(sheet, source.asset.name);
    const plain = unpack<KitTexture>(await packedOwnTexture(own, `own/${hash}/${number}`));
    return dyedTexture(plain, sheet.regions, model.palette, dyeings);
  });
}

/** What a part is known by in features. Finding it out checks the file. */
export async function keyOfPart(source: PartSource): Promise<string> {
  const hash = ownHash(source);
  const reaches = async () => reachesOfPart((await partDesign(await readSource(source), source, hash)).shape);
  return partKey(hash, unpack(await cached("own", ["own reaches", hash], reaches)));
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
