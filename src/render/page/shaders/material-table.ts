// The table of materials, as GLSL.
import { MATERIALS, type MaterialModel } from "../../../character/materials.ts";
import { FINISHES } from "../../../character/mesh.ts";

/** A sample's kind is its index here. Those up to `set` have a material. */
const KIND_NAMES = [...FINISHES, "set", "holdout", "catcher", "sky"] as const;

/** Defines each kind's number, such as `SKIN`. */
export const KINDS: string = `\n${KIND_NAMES.map((name, kind) => `#define ${name.toUpperCase()} ${kind}u\n`).join("")}`;

type Property = boolean | number | readonly number[];

function literalOf(value: Property): string {
  if (typeof value === "boolean") return String(value);
  return typeof value === "number" ? value.toFixed(5) : `vec${value.length}(${value.map(literalOf).join(", ")})`;
}

/**
 * An expression for a property of the material whose kind the expression `kind` gives. It is a chain of choices, because
 * a software renderer indexes an array one lane at a time.
 */
export function materialProperty(kind: string, pick: (material: MaterialModel) => Property): string {
  const usual = literalOf(pick(MATERIALS.set));
  const choices = FINISHES.map((finish) => literalOf(pick(MATERIALS[finish]))).map((value, number) =>
    value === usual ? "" : `${kind} == ${number}u ? ${value} : `,
  );
  return `(${choices.join("")}${usual})`;
}
