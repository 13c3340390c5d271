import { type Colour, fromHex } from "../../core/colour.ts";
import { BALD } from "../traits/catalogue.ts";
import { GROUPS } from "../traits/tables.ts";
import type { Traits } from "../traits/traits.ts";
import { DYES, type Dye } from "./kit-types.ts";
import type { Finish } from "./mesh-types.ts";
import { SHAPE_SETS } from "./targets.ts";

export interface Worn {
  readonly part: string;
  readonly texture: string;
  readonly finish: Finish;
}

/** The parts that make up a person, in the order of `FINISHES`. */
export function wornBy(traits: Traits): Worn[] {
  const { blend } = GROUPS[traits.group];
  const stage = traits.age < 40 ? "young" : traits.age < 62 ? "middleage" : "old";
  // The men's skins have stubble.
  const skin = [stage, SHAPE_SETS[blend.indexOf(Math.max(...blend))], traits.age < 16 ? "female" : traits.sex].join(
    "_",
  );
  const simple = (part: string, finish: Finish): Worn => ({ part, texture: part, finish });
  return [
    { part: `skin/${traits.outfit}`, texture: `skin/${skin}`, finish: "skin" },
    { part: `outfit/${traits.outfit}`, texture: `outfit/${traits.outfit}/${traits.pattern}`, finish: "cloth" },
    simple(`shoes/${traits.shoes}`, "hard"),
    { part: "eyes/round", texture: `eyes/${traits.eyes}`, finish: "eye" },
    ...(traits.hair === BALD ? [] : [simple(`hair/${traits.hair}`, "hair")]),
    simple(`brows/${traits.brows}`, "wisps"),
    simple("lashes/Eyelashes01", "wisps"),
  ];
}

/** A person's colours in linear light, in the order of `DYES`. */
export function coloursOf(traits: Traits): Colour[] {
  const hex: Record<Dye, string> = {
    skin: traits.skin,
    top: traits.topColor,
    bottom: traits.bottomColor,
    inner: traits.innerColor,
    accent: traits.accentColor,
    shoes: traits.shoeColor,
    hair: traits.hairColor,
    eyes: "#b4b0ae",
  };
  return DYES.map((dye) => fromHex(hex[dye]));
}
