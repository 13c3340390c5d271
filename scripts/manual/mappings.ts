// The shot's schema as a flat list of the mappings in it, each found once however many keys lead to it.

import { z } from "zod";
import { JOINTS, MASK_NAMES } from "../../src/rig/humanoid.ts";
import { dye } from "../../src/shot/schema/characters.ts";
import { innerCondition } from "../../src/shot/schema/conditions.ts";
import { moment } from "../../src/shot/schema/edits.ts";
import { expression } from "../../src/shot/schema/faces.ts";
import { shotFile } from "../../src/shot/schema/shot.ts";
import { choice, colour, degrees, fileName, frame, name, place, position } from "../../src/shot/schema/values.ts";

export type Schema = z.core.JSONSchema.JSONSchema;

export interface Mapping {
  /** The keys that lead to it or, where several ways do, the keys that they all end with. */
  readonly path: readonly string[];
  readonly schema: Schema;
}

const code = (words: readonly string[]): string => words.map((word) => `\`${word}\``).join(", ");
const groupsOfJoints = MASK_NAMES.filter((mask) => !(JOINTS as readonly string[]).includes(mask));

/** The kinds of value that the page explains once, and then calls by name. */
export const VALUES: Readonly<Record<string, readonly [schema: z.ZodType, meaning: string]>> = {
  place: [place, "`[x, z]` on the ground, or `[x, y, z]` to pick a floor"],
  position: [position, "`[x, y, z]`"],
  frame: [frame, "A whole frame number"],
  moment: [moment, "A frame number, which may be a fraction"],
  degrees: [degrees, `An angle from ${degrees.minValue} to ${degrees.maxValue}`],
  file: [fileName, "A path, relative to the file that names it"],
  name: [name, "Up to 120 characters, with no slash, comma or star"],
  choice: [choice, "A name, a list from which each agent draws one, or names with weights: `{ walk: 3, jog: 1 }`"],
  colour: [colour, '`"#rrggbb"` in sRGB, in quotes'],
  dye: [dye, "A colour or a [palette](tables.md#features), a list of them, or several with weights"],
  joint: [z.enum(JOINTS), code(JOINTS)],
  mask: [z.enum(MASK_NAMES), `A joint, or ${code(groupsOfJoints)}`],
  condition: [innerCondition, "A [condition](behaviour.md#conditions), with the keys of `when`"],
  expression: [expression, "One of [these names](#expression), several with intensities, or a list of either"],
};

/** Describing a schema copies it, so a named value is known by its ancestors. A list of words is known by the words. */
function titleOf(schema: z.core.$ZodType | undefined): string | undefined {
  if (!schema) return undefined;
  const wordsOf = (each: unknown): string | undefined => (each instanceof z.ZodEnum ? each.options.join() : undefined);
  const found = Object.entries(VALUES).find(
    ([, [value]]) => value === schema || (wordsOf(value) && wordsOf(value) === wordsOf(schema)),
  );
  return found?.[0] ?? titleOf(schema._zod.parent);
}

export const keysOf = ({ properties = {} }: Schema): [string, Schema][] =>
  Object.entries(properties as Record<string, Schema>);

/** Two mappings are one where their keys are, whatever is said of the key that leads to them. */
export const identityOf = ({ properties }: Schema): string => JSON.stringify(properties);

function* mappingsIn(schema: Schema, path: readonly string[]): Generator<Mapping> {
  if (schema.properties) yield { path, schema };
  for (const [key, inner] of keysOf(schema)) yield* mappingsIn(inner, [...path, key]);
  for (const inner of [schema.anyOf ?? [], schema.items ?? []].flat()) yield* mappingsIn(inner as Schema, path);
  if (typeof schema.additionalProperties === "object")
    yield* mappingsIn(schema.additionalProperties, [...path, "NAME"]);
}

function sharedEnding(one: readonly string[], other: readonly string[]): readonly string[] {
  const unlike = one.findLastIndex((key, i) => key !== other.at(i - one.length));
  return unlike === one.length - 1 ? one : one.slice(unlike + 1);
}

/** By their identity, in the order in which a shot comes to them. Those that several ways lead to are last. */
export function shotMappings(): ReadonlyMap<string, Mapping> {
  const root = z.toJSONSchema(shotFile, {
    io: "input",
    override({ zodSchema, jsonSchema }) {
      jsonSchema.title ??= titleOf(zodSchema);
    },
  });
  // A value that holds its own kind is written as a reference, which takes the title of what it refers to.
  const titled: Schema = JSON.parse(JSON.stringify(root), (_, value) =>
    value?.$ref ? { title: root.$defs?.[value.$ref.split("/").at(-1)]?.title, ...value } : value,
  );
  const mappings = new Map<string, Mapping>();
  for (const { path, schema } of mappingsIn(titled, [])) {
    const earlier = mappings.get(identityOf(schema));
    mappings.set(identityOf(schema), { path: sharedEnding(earlier?.path ?? path, path), schema });
  }
  const isShared = ({ path: [first] }: Mapping): number => Number(first !== undefined && !(first in shotFile.shape));
  return new Map([...mappings].sort(([, one], [, other]) => isShared(one) - isShared(other)));
}
