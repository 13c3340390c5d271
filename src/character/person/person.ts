import type { Anatomy } from "../../rig/anatomy.ts";
import type { Traits } from "../traits/traits.ts";
import { anatomyOf } from "./anatomy-of.ts";
import { type Figure, figureOf } from "./figure.ts";
import type { BodyTables } from "./kit-types.ts";

/** Someone who can be posed. Their mesh is built only when, and only as finely as, they are seen. */
export interface Person {
  readonly traits: Traits;
  readonly figure: Figure;
  readonly anatomy: Anatomy;
}

export function personOf(tables: BodyTables, traits: Traits): Person {
  const figure = figureOf(tables, traits);
  return { traits, figure, anatomy: anatomyOf(figure, traits) };
}
