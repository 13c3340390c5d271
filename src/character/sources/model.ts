// A user's own rigged model. Each agent is a scaled and recoloured copy of what `imported/` has baked from the file.
import { childAddress } from "../../core/random.ts";
import { type Anatomy, scaleAnatomy } from "../../rig/anatomy.ts";
import { USUAL_VARIATION } from "../casting/stature.ts";
import { FIRST_PLAIN_LEVEL } from "../detail-levels.ts";
import { addDyed, DYE, type Dyeing, dyeingsOf } from "../imported/dyeing.ts";
import { BARE_TEXTURE, type ImportedModel, type ModelPiece, type ModelSummary } from "../imported/model-types.ts";
import type { PersonMesh, Piece } from "../mesh.ts";
import { type BaseRecipe, type BodyType, plainPart, type WornPart } from "../recipe.ts";
import type { AssetLookup, CharacterSource } from "../source.ts";

export interface ModelRecipe extends BaseRecipe {
  readonly kind: "own";
  readonly model: string;
  /** From 0 to 1: how far its colours stray from the file's. */
  readonly vary: number;
  /** Chooses one of the colourings that the model's agents share. */
  readonly colouringSeed: number;
}

const BODY = plainPart("body", "model");

const summaryPath = ({ model }: BodyType): string => `summary/${model}`;
const modelPath = ({ model }: BodyType): string => `model/${model}`;
const baseAnatomy = (assets: AssetLookup, type: BodyType): Anatomy => assets<ModelSummary>(summaryPath(type)).anatomy;

/** The last byte of each colour names its dye. */
function dyeVertices(colours: Uint8Array, dyeings: readonly Dyeing[]): Uint8Array {
  const result = colours.slice();
  const colour = new Float64Array(3);
  const sum = new Float64Array(3);
  for (let at = 0; at < colours.length; at += 4) {
    if (colours[at + 3] === DYE.kept) continue;
    for (let k = 0; k < 3; k++) colour[k] = (colours[at + k] / 255) ** 2;
    addDyed(sum.fill(0), colour, dyeings[colours[at + 3]], 1);
    for (let k = 0; k < 3; k++) result[at + k] = Math.round(255 * Math.sqrt(Math.min(1, sum[k])));
  }
  return result;
}

/** A baked level's pieces, as those of one part. */
export function paintedPieces(
  pieces: readonly ModelPiece[],
  level: number,
  { name, zone, tags }: WornPart,
  textureOf: (sheet: number) => string,
): Piece[] {
  return pieces.map(({ sheet, ...piece }) => {
    const texture = sheet === undefined ? BARE_TEXTURE : textureOf(sheet);
    return {
      ...piece,
      texture: level < FIRST_PLAIN_LEVEL ? texture : undefined,
      finish: "painted",
      castsShadow: true,
      pattern: 0,
      part: name,
      zone,
      tags,
    };
  });
}

function buildMesh(assets: AssetLookup, recipe: ModelRecipe, level: number): PersonMesh {
  const model = assets<ImportedModel>(modelPath(recipe));
  const { positions, colours, pieces, ...shared } = model.levels[level];
  const scale = recipe.stature.height / model.anatomy.height;
  const colouring = recipe.colouringSeed % model.looks;
  const dyeings = dyeingsOf(model.palette, colouring, recipe.vary);
  const textureOf = (sheet: number): string => {
    const dyed = dyeings && model.dyedSheets[sheet] ? `/${colouring}/${recipe.vary}` : "";
    return `own/${recipe.model}/${sheet}${dyed}`;
  };
  return {
    ...shared,
    positions: positions.map((metres) => metres * scale),
    colours: dyeings ? dyeVertices(colours, dyeings) : colours,
    weave: new Int16Array(shared.uvs.length),
    pieces: paintedPieces(pieces, level, BODY, textureOf),
  };
}

export const USER_MODEL: CharacterSource<ModelRecipe, undefined> = {
  isCastByName: false,
  resemblesImpostors: false,
  sampleVariation({ physique: { model } }, seed): Record<string, string> {
    const vary = model?.vary ?? USUAL_VARIATION;
    return vary > 0 ? { vary: String(vary), look: String(childAddress(seed, "look")) } : {};
  },
  parse: (features, type, stature) => ({
    kind: "own",
    model: type.model as string,
    stature,
    parts: [BODY],
    hasMovingFace: false,
    vary: Number(features.vary ?? 0),
    colouringSeed: Number(features.look ?? 0),
  }),
  assetsToMeasure: (type) => [summaryPath(type)],
  measure: (assets, recipe) => ({
    anatomy: scaleAnatomy(baseAnatomy(assets, recipe), recipe.stature.height),
    shape: undefined,
  }),
  baseAnatomy,
  assetsToBuild: (recipe) => [modelPath(recipe)],
  buildMesh,
};
