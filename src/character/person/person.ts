import type { Anatomy } from "../../rig/anatomy.ts";
import type { Features } from "../features.ts";
import { ownHashOf } from "../own/casting.ts";
import type { OwnOutline } from "../own/model-types.ts";
import { ownAnatomy, ownMesh } from "../own/person.ts";

import { anatomyOf } from "./anatomy-of.ts";
import { type Figure, figureOf, type Solved } from "./figure.ts";
import type { BodyTables } from "./kit-types.ts";
import { buildMesh, type Kit, partsNeeded } from "./mesh/merge.ts";
import type { PersonMesh } from "./mesh-types.ts";

/** Someone who can be posed. Their mesh is built only when, and only as finely as, they are seen. */
export interface Person {
  readonly features: Features;

  /** None for a user's own model. */
  readonly figure?: Figure;
  readonly anatomy: Anatomy;
}

/** `outlineOf` is asked only about a user's own model. */
export function personOf(
  tables: BodyTables,
  features: Features,
  outlineOf?: (hash: string) => OwnOutline,
  solved?: Solved,
): Person {
  const model = ownHashOf(features.type);
  if (model && outlineOf) return { features, anatomy: ownAnatomy(outlineOf(model), features) };
  const figure = figureOf(tables, features, solved);
  return { features, figure, anatomy: anatomyOf(figure, features) };
}

/** The paths of all that a person's mesh is made from. */
export function needsOf(features: Features, level = 0): string[] {
  const model = ownHashOf(features.type);
  return model ? [`model/${model}`] : partsNeeded(features, level);
}

export function meshOf(kit: Kit, { features, figure }: Pick<Person, "features" | "figure">, level: number): PersonMesh {
  return figure ? buildMesh(kit, features, figure, level) : ownMesh(kit(needsOf(features)[0]), features, level);
}
