// A vehicle: one of the built-in designs, or a user's model. Each agent is a copy, in a colour of its own.
import { type Colour, fromHex } from "../../core/colour.ts";
import { chooseAt, randomAt } from "../../core/random.ts";
import { type Anatomy, scaleAnatomy } from "../../rig/anatomy.ts";
import type { ImportedModel, ModelSummary } from "../imported/model-types.ts";
import type { PersonMesh } from "../mesh.ts";
import { type BaseRecipe, type BodyType, plainPart } from "../recipe.ts";
import type { AssetLookup, CharacterSource } from "../source.ts";
import { isBuiltInVehicle, PAINTED, VEHICLE_KINDS } from "../vehicles/kinds.ts";
import { paintedPieces } from "./model.ts";

export interface VehicleRecipe extends BaseRecipe {
  readonly kind: "vehicle";
  /** A built-in kind, or the hash of a user's file. */
  readonly model: string;
  /** Which of a built-in kind's designs it has. */
  readonly design?: string;
  readonly paint?: Colour;
}

const BODY = plainPart("body", "vehicle");

const kindOf = ({ model = "" }: BodyType) => (isBuiltInVehicle(model) ? VEHICLE_KINDS[model] : undefined);
const pathOf = (folder: string, { model, design }: VehicleRecipe): string =>
  design ? `vehicle/${design}` : `${folder}/${model}`;

const summaryPaths = (type: BodyType): string[] =>
  kindOf(type)?.designs.map((design) => `vehicle/${design}`) ?? [`summary/${type.model}`];

/** The designs of one kind differ in size. The first has the kind's height, and is given the reach of the longest. */
function baseAnatomy(assets: AssetLookup, type: BodyType): Anatomy {
  const all = summaryPaths(type).map((path) => assets<ModelSummary>(path).anatomy);
  const furthest = (joint: number): number => Math.max(...all.map(({ reaches }) => reaches?.[joint] ?? 0));
  return { ...all[0], reaches: all[0].reaches?.map((_, joint) => furthest(joint)) };
}

function paintVertices(colours: Uint8Array, paint: Colour): Uint8Array {
  const roots = paint.map(Math.sqrt);
  return colours.map((byte, at) =>
    at % 4 < 3 && colours[at | 3] === PAINTED ? Math.round(byte * roots[at % 4]) : byte,
  );
}

function buildMesh(assets: AssetLookup, recipe: VehicleRecipe, level: number, scale: number): PersonMesh {
  const { positions, colours, pieces, ...shared } = assets<ImportedModel>(pathOf("model", recipe)).levels[level];
  return {
    ...shared,
    positions: positions.map((metres) => metres * scale),
    colours: recipe.paint ? paintVertices(colours, recipe.paint) : colours,
    weave: new Int16Array(shared.uvs.length),
    pieces: paintedPieces(pieces, level, BODY, (sheet) => `own/${recipe.model}/${sheet}`),
  };
}

/** The height, to the centimetre, by which a shot knows a vehicle. */
export const nominalHeight = ({ height }: Anatomy): number => Math.max(1, Math.round(height * 100)) / 100;

export const VEHICLE: CharacterSource<VehicleRecipe, number> = {
  isCastByName: false,
  resemblesImpostors: false,
  sampleVariation({ paints }, seed, type) {
    const kind = kindOf(type);
    const colours = paints ?? kind?.colours;
    return {
      ...(kind && { design: kind.designs[Math.floor(kind.designs.length * randomAt(seed, "design"))] }),
      ...(colours && { color: chooseAt(seed, "color", colours) }),
    };
  },
  parse: ({ design, color }, type, stature) => ({
    kind: "vehicle",
    model: type.model as string,
    design,
    paint: color === undefined ? undefined : fromHex(color),
    stature,
    parts: [BODY],
    hasMovingFace: false,
  }),
  describe: () => "vehicle",
  assetsToMeasure: summaryPaths,
  measure(assets, recipe) {
    const { anatomy } = assets<ModelSummary>(pathOf("summary", recipe));
    const scale = recipe.stature.height / nominalHeight(assets<ModelSummary>(summaryPaths(recipe)[0]).anatomy);
    return { anatomy: scaleAnatomy(anatomy, scale * anatomy.height), shape: scale };
  },
  baseAnatomy,
  assetsToBuild: (recipe) => [pathOf("model", recipe)],
  buildMesh,
};
