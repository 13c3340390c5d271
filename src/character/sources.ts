// The kinds of character. Code outside a source's own file never asks which kind someone is: it asks their source, or
// reads their recipe.
import { WorkError } from "../core/errors.ts";
import { type Features, parseStature } from "./features.ts";
import type { BodyType } from "./recipe.ts";
import type { CharacterSource } from "./source.ts";
import { HUMAN } from "./sources/human.ts";
import { USER_MODEL } from "./sources/model.ts";
import { ROBOT } from "./sources/robot.ts";
import { VEHICLE } from "./sources/vehicle.ts";

/** Each by the name that the `type` feature gives it. Libraries store these names. */
export const SOURCES = {
  human: HUMAN,
  robot: ROBOT,
  own: USER_MODEL,
  vehicle: VEHICLE,
} satisfies Record<string, CharacterSource>;

/** The recipe of any kind. `kind` tells them apart. */
export type Recipe = ReturnType<(typeof SOURCES)[keyof typeof SOURCES]["parse"]>;

/** The kind of a character that states none. */
export const DEFAULT_KIND = "human";

const sources: Readonly<Record<string, CharacterSource>> = SOURCES;

export function sourceOf({ kind }: BodyType): CharacterSource {
  if (Object.hasOwn(sources, kind)) return sources[kind];
  throw new WorkError(`This crowdfarm has no kind of character called "${kind}".`, "Use the one that published it.");
}

export function parseBodyType(type: string = DEFAULT_KIND): BodyType {
  const colon = type.indexOf(":");
  return colon < 0 ? { kind: type } : { kind: type.slice(0, colon), model: type.slice(colon + 1) };
}

/** The source of whoever has these features. They need not be complete. */
export const sourceFor = ({ type }: { readonly type?: string }): CharacterSource => sourceOf(parseBodyType(type));

export function parseRecipe(features: Features): Recipe {
  const type = parseBodyType(features.type);
  return sourceOf(type).parse(features, type, parseStature(features)) as Recipe;
}

export const kindsCastByName = (): string[] => Object.keys(sources).filter((kind) => sources[kind].isCastByName);
