import { existsSync } from "node:fs";
import { dirname, extname, join, posix } from "node:path";
import { ZONES } from "../../../src/character/catalogue.ts";
import { SOCKETS } from "../../../src/character/kit/modelling/sockets.ts";
import type { CastModel, OwnCasting, OwnPart, OwnSource } from "../../../src/character/own/casting.ts";
import { keyOfPart, loadOwnOutline, ownHash, readSource } from "../../../src/character/own/store.ts";
import type { Asset } from "../../../src/core/storage/assets.ts";
import { cached } from "../../../src/core/storage/cache.ts";
import { unpack } from "../../../src/core/storage/pack.ts";
import { suggest } from "../../../src/core/suggest.ts";
import type { KeyPath } from "../../../src/shot/explain.ts";
import type { LoadedShot } from "../../../src/shot/load.ts";
import { type ModelKeys, modelKeys, type PartKeys } from "../../../src/shot/schema/own.ts";
import { listOf } from "../../../src/shot/schema/values.ts";
import { assetNamed, readAssetFile } from "./inputs.ts";

/** A character's other keys that bear on a model. */
const HEEDED = ["from", "sex", "age", "height", "bmi", "seed", "retarget"];

/** A sentence for each of these keys that a model takes no notice of. */
export const idleOnModel = (keys: object): string[] =>
  Object.keys(keys)
    .filter((key) => !(key in modelKeys) && !HEEDED.includes(key))
    .map((key) => `\`${key}\` is for the kit's people, and does nothing to a model.`);

/** Formats that can be read. A picture in another is looked for in these too. */
const PICTURE_ENDINGS = [".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff"];

/** An FBX file names its pictures as they lay on its maker's machine, so they are also sought in the usual folders. */
function pictureBeside(model: string, named: string): string | undefined {
  const path = named.replaceAll("\\", "/");
  const bare = posix.basename(path);
  const folders = [".", "textures", "Textures", `${posix.parse(model.replaceAll("\\", "/")).name}.fbm`];
  return [path, ...folders.map((folder) => join(folder, bare))]
    .flatMap((each) => [
      each,
      ...PICTURE_ENDINGS.map((ending) => each.slice(0, each.length - extname(each).length) + ending),
    ])
    .filter((each) => PICTURE_ENDINGS.includes(extname(each).toLowerCase()))
    .map((each) => join(dirname(model), each))
    .find((file) => existsSync(file));
}

async function picturesOf(asset: Asset, doubts: string[]): Promise<OwnSource["pictures"]> {
  if (extname(asset.name).toLowerCase() !== ".fbx") return [];
  const list = async (): Promise<readonly string[]> => (await readSource({ asset, pictures: [] })).missingPictures;
  const pictures = [];
  for (const named of unpack<string[]>(await cached("own", ["own pictures", asset.hash], list))) {
    const file = pictureBeside(asset.name, named);
    if (file) pictures.push({ named, asset: await readAssetFile(file) });
    else doubts.push(`Its texture ${named} is left out. Put it beside the model, as PNG, JPEG, WebP or TIFF.`);
  }
  return pictures;
}

async function sourceAt(loaded: LoadedShot, path: KeyPath, keys: ModelKeys, doubts: string[]): Promise<OwnSource> {
  const asset = await assetNamed(loaded, keys.file as string, [...path, "file"]);
  return { asset, pictures: await picturesOf(asset, doubts), joints: keys.joints ?? {}, hide: listOf(keys.hide) };
}

function partAt({ errorAt }: LoadedShot, name: string, { zone, socket, dye, covers }: PartKeys): OwnPart {
  for (const [key, value, known] of [
    ["zone", zone, ["head", ...ZONES]],
    ["socket", socket, SOCKETS],
  ] as const)
    if (value !== undefined && !(known as readonly string[]).includes(value))
      throw errorAt(["parts", name, key], `No ${key} is called "${value}".`, suggest(value, known));
  const held = zone.endsWith("Hand") || zone === "mouth" ? zone : undefined;
  return { zone, socket: (socket ?? held) as OwnPart["socket"], dye: listOf(dye), covers };
}

/** Opens the models and parts that a shot names, so that a fault in any of them is found before work begins. */
export async function ownAssetsOf(loaded: LoadedShot): Promise<OwnCasting & { readonly warnings: readonly string[] }> {
  const [own, models, warnings] = [{} as Record<string, OwnSource>, {} as Record<string, CastModel>, [] as string[]];
  for (const [name, character] of Object.entries(loaded.shot.characters)) {
    if (character.file === undefined) {
      const stray = (["joints", "hide", "vary"] as const).find((key) => character[key] !== undefined);
      if (!stray) continue;
      throw loaded.errorAt(["characters", name, stray], `\`${stray}\` is for a model of your own.`, "Add its `file`.");
    }
    const doubts = idleOnModel(character);
    const source = await sourceAt(loaded, ["characters", name], character, doubts);
    const hash = ownHash(source);
    own[hash] = source;
    const outline = await loadOwnOutline(own, hash);
    models[name] = { hash, height: Math.round(outline.anatomy.height * 100) / 100 };
    warnings.push(...[...doubts, ...outline.doubts].map((doubt) => `The character "${name}": ${doubt}`));
  }
  const ownParts: Record<string, OwnCasting["ownParts"][string]> = {};
  for (const [name, keys] of Object.entries(loaded.shot.parts)) {
    const [doubts, part] = [[] as string[], partAt(loaded, name, keys)];
    const source = { ...(await sourceAt(loaded, ["parts", name], keys, doubts)), part };
    ownParts[name] = { hash: await keyOfPart(source), zone: part.zone };
    own[ownParts[name].hash] = source;
    warnings.push(...doubts.map((doubt) => `The part "${name}": ${doubt}`));
  }
  return { own, models, ownParts, warnings };
}
