// The text of docs/reference.md: a table for each mapping in the shot's schema.
import { identityOf, keysOf, type Mapping, type Schema, shotMappings, VALUES } from "./mappings.ts";

const INTRODUCTION = `# Shot file reference

Every key of a [shot](shots.md). Units are metres, seconds and degrees. \`NAME\` is a name of your choice. A key
with no default does nothing when it is left out, except in a character or a clip, where it is then worked out.
\`npx zx scripts/reference.mjs\` writes this page from \`src/shot/schema\`.`;

/** The page that explains the mappings under a key. The last key of a path that has one decides. */
const TOPICS: Readonly<Record<string, string>> = {
  camera: "[Cameras](cameras.md)",
  look: "[Lighting](lighting.md)",
  wrinkles: "[Faces](faces.md#wrinkles)",
  output: "[Compositing](compositing.md)",
  clips: "[Clips](clips.md)",
  expression: "[Expressions](expressions.md)",
  everyone: "[People](people.md) and [Tables](tables.md)",
  characters: "[People](people.md) and [Your own assets](own-assets.md)",
  parts: "[Your own assets](own-assets.md)",
  retarget: "[Motion](motion.md#retargeting)",
  place: "[Placing](placing.md)",
  say: "[Speech](speech.md)",
  move: "[Directing](directing.md#goals)",
  triggers: "[Directing](directing.md#triggers)",
  states: "[States](behaviour.md#states)",
  stations: "[Stations](behaviour.md#stations)",
  signals: "[Signals](behaviour.md#signals)",
  crossings: "[Traffic](traffic.md)",
  beat: "[Performing](performing.md#a-shared-beat)",
  timeline: "[Motion](motion.md#timelines)",
  filters: "[Motion](motion.md#filters)",
  edits: "[Edits](edits.md)",
};

/** With fewer keys in common than this, a table repeats them rather than send the reader to another. */
const FEWEST_SHARED_KEYS = 5;
/** With more than this, it says which keys of the other table it lacks, and not which it has. */
const MAX_LISTED_KEYS = 20;
/** A bound this large only keeps arithmetic safe. */
const UNBOUNDED = 1e9;

const MAPPINGS = shotMappings();

const code = (text: unknown): string => `\`${text}\``;
const titleOf = ({ path }: Mapping): string => (path.length > 0 ? code(path.join(".")) : "The shot");
const linkTo = (mapping: Mapping, text = titleOf(mapping)): string =>
  `[${text}](#${mapping.path.join("").toLowerCase()})`;
const table = (head: readonly string[], rows: readonly (readonly string[])[]): string =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

function numberText({ type, minimum = -UNBOUNDED, maximum = UNBOUNDED, exclusiveMinimum }: Schema): string {
  const whole = type === "integer" ? "whole " : "";
  if (exclusiveMinimum !== undefined) return `${whole}number above ${exclusiveMinimum}`;
  if (minimum <= -UNBOUNDED) return `${whole}number`;
  return maximum >= UNBOUNDED ? `${whole}number from ${minimum}` : `${whole}${minimum} to ${maximum}`;
}

function listText({ prefixItems, items, minItems = 0, maxItems }: Schema): string {
  if (prefixItems) return `[${prefixItems.map((item) => typeText(item as Schema)).join(", ")}]`;
  const item = typeText(items as Schema);
  if (minItems === maxItems) return `[${Array(minItems).fill(item).join(", ")}]`;
  const most = maxItems === undefined ? "" : `up to ${maxItems}`;
  const length = minItems < 2 ? most : maxItems ? `${minItems} to ${maxItems}` : `${minItems} or more`;
  return `list of ${/ or |^list/.test(item) ? `(${item})` : item}${length && ` (${length})`}`;
}

function unionText(ways: readonly Schema[]): string {
  const [first, second] = ways;
  const isOneOrMore = ways.length === 2 && second.items && typeText(second.items as Schema) === typeText(first);
  return isOneOrMore && second.minItems === 1 ? `${typeText(first)}, or a list` : ways.map(typeText).join(" or ");
}

function typeText(schema: Schema): string {
  const { title, anyOf, type, propertyNames, additionalProperties, maxLength } = schema;
  if (title) return title;
  if (anyOf) return unionText(anyOf);
  if (schema.enum || "const" in schema) return (schema.enum ?? [schema.const]).map(code).join(", ");
  if (schema.properties) return linkTo(MAPPINGS.get(identityOf(schema)) as Mapping, "mapping");
  if (type === "array") return listText(schema);
  if (type === "object") return `{ ${typeText(propertyNames as Schema)}: ${typeText(additionalProperties as Schema)} }`;
  if (type === "number" || type === "integer") return numberText(schema);
  if (type === "string") return maxLength ? `text (up to ${maxLength})` : "text";
  if (Array.isArray(type)) return type.map((each) => typeText({ type: each })).join(" or ");
  return type ?? "anything";
}

/** A default that the schema cannot hold, since it depends on other keys, is a description's last sentence. */
function cellsOf(schema: Schema, required: boolean): string[] {
  const [meaning, stated = ""] = (schema.description ?? "").replace(/\.$/, "").split(/\. By default /);
  const usual = schema.default ?? "";
  const held = typeof usual === "object" && !Array.isArray(usual) ? "" : [usual].flat().join(", ");
  return [typeText(schema), required ? "required" : held || stated, meaning];
}

/** Each key's cells, as text that can be compared. */
const rowsOf = ({ schema }: Mapping): Map<string, string> =>
  new Map(keysOf(schema).map(([key, inner]) => [key, cellsOf(inner, !!schema.required?.includes(key)).join(" | ")]));

/** Takes out of `rows` those that an earlier table has, and says so. */
function borrow(rows: Map<string, string>, earlier: Mapping): string[] {
  const theirs = [...rowsOf(earlier)];
  const shared = theirs.flatMap(([key, cells]) => (rows.get(key) === cells ? key : []));
  if (shared.length < FEWEST_SHARED_KEYS) return [];
  for (const key of shared) rows.delete(key);
  if (shared.length <= MAX_LISTED_KEYS) return [`It takes ${shared.map(code).join(", ")} as ${linkTo(earlier)} does.`];
  const others = theirs.flatMap(([key]) => (shared.includes(key) ? [] : code(key)));
  return [`It takes every key of ${linkTo(earlier)}${others.length > 0 ? ` but ${others.join(", ")}` : ""}.`];
}

function sectionOf(mapping: Mapping, index: number, all: readonly Mapping[]): string {
  const rows = rowsOf(mapping);
  const topic = TOPICS[mapping.path.at(-1) === "NAME" ? mapping.path[0] : (mapping.path.at(-1) ?? "")];
  const notes = [...(topic ? [`See ${topic}.`] : []), ...all.slice(0, index).flatMap((other) => borrow(rows, other))];
  const alike = new Map<string, string[]>();
  for (const [key, cells] of rows) alike.set(cells, [...(alike.get(cells) ?? []), code(key)]);
  const lines = [...alike].map(([cells, keys]) => [keys.join(", "), cells]);
  const isTop = mapping.path.filter((key) => key !== "NAME").length <= 1;
  return [
    `${isTop ? "##" : "###"} ${titleOf(mapping)}`,
    notes.join(" "),
    lines.length > 0 && table(["Key", "Value", "Default", "Meaning"], lines),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function referencePage(): string {
  const values = Object.entries(VALUES).map(([title, [, meaning]]) => [title, meaning]);
  return `${[INTRODUCTION, table(["Value", "Is"], values), ...[...MAPPINGS.values()].map(sectionOf)].join("\n\n")}\n`;
}
