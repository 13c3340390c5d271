// What a kind of character must provide. Each kind is a file in `sources/` and a row in `SOURCES`.
// Sources run in Node and in the page, so they import nothing from Node, and get baked data only through `AssetLookup`.
import type { Address } from "../core/random.ts";
import type { Anatomy } from "../rig/anatomy.ts";
import type { CharacterTemplate } from "./casting/template.ts";
import type { Features, Stature } from "./features.ts";
import type { PersonMesh } from "./mesh.ts";
import type { BaseRecipe, BodyType } from "./recipe.ts";
import type { Sheet, Tables } from "./tables/tables.ts";

/** Gives the asset at one of the paths of `store.ts`. It holds only those that the source has listed. */
export type AssetLookup = <T>(path: string) => T;

/** Numbers that were slow to find while sizing. Node sends them to the page, which then need not find them again. */
export type BodyFit = Readonly<Record<string, number>>;

export interface Measurement<Shape = unknown> {
  /** It carries the rig. */
  readonly anatomy: Anatomy;
  /** Plain data that the source wants back when it builds a mesh. */
  readonly shape: Shape;
  readonly fit?: BodyFit;
}

/** How the tables dress a kind of character in the kit's parts. */
export interface OutfitRules {
  /** Whether it draws from its population, group and wardrobe, and must have a top, a bottom and shoes. */
  readonly dressesAsPeople: boolean;
  /** The sheet that it draws from otherwise. */
  sheetIn?(tables: Tables): Sheet;
}

export interface CharacterSource<Recipe extends BaseRecipe = BaseRecipe, Shape = unknown> {
  /** Whether `cast: KIND` casts it, with no character defined. */
  readonly isCastByName: boolean;
  /** None for a kind that wears nothing of the kit's. */
  readonly outfit?: OutfitRules;
  /** Whether an impostor, which is a picture of one of the kit's people, may be drawn in its place from afar. */
  readonly resemblesImpostors: boolean;
  /** For a kind that has one size, which agents vary about. Without it, heights come from the tables or a user's file. */
  readonly heightMetres?: number;

  /** For a kind that has one size: the features besides stature that tell one agent from another. */
  sampleVariation?(template: CharacterTemplate, seed: Address, type: BodyType): Features;
  /** Reads the strings. `type` and `stature` are those that have been read already. */
  parse(features: Features, type: BodyType, stature: Stature): Recipe;
  /** A few words for a library's list. By default they are the kind's name. */
  describe?(stature: Stature): string;

  /** The paths that `measure` and `baseAnatomy` read. */
  assetsToMeasure(type: BodyType): string[];
  /** Sizes one character without building a mesh. */
  measure(assets: AssetLookup, recipe: Recipe, fit?: BodyFit): Measurement<Shape>;
  /** For a kind that has one size: the anatomy of which every agent is a scaled copy. It bounds them before any is cast. */
  baseAnatomy?(assets: AssetLookup, type: BodyType): Anatomy;

  /** The paths that `buildMesh` reads. */
  assetsToBuild(recipe: Recipe, level: number): string[];
  buildMesh(assets: AssetLookup, recipe: Recipe, level: number, shape: Shape): PersonMesh;
}
