import type { JSX } from "preact";
import type { KeyPath } from "../../../src/shot/explain.ts";
import type { Field } from "../../server/forms/fields.ts";
import { Control } from "../forms/control.tsx";
import { labelOf } from "../forms/words.ts";
import { edit, set, writtenAt } from "../shell/document.ts";
import { changeLook } from "./look.ts";

/** Controls for the keys of the look, or of a mapping in it. */
export function Settings({ fields, under = [] }: { fields: readonly Field[]; under?: KeyPath }): JSX.Element {
  const whole = writtenAt<unknown>("look", ...under);
  // A mapping may have been written as just its file's name, or as a switch.
  const stated = (typeof whole === "string" ? { file: whole } : typeof whole === "object" ? whole : {}) as Record<
    string,
    unknown
  >;
  const lacking = fields.filter(({ key, required }) => required && stated[key] === undefined);
  const change = ({ key, required }: Field, value: unknown, gesture?: string): unknown => {
    const label = labelOf([...under.filter((step) => typeof step === "string"), key].join(" "));
    if (required && value === undefined) return changeLook(label, under, undefined);
    if (whole !== undefined && typeof whole !== "object")
      return edit(label, [set(["look", ...under], { ...stated, [key]: value })], gesture);
    return changeLook(label, [...under, key], value, gesture);
  };
  return (
    <>
      {(lacking.length > 0 ? lacking : fields).map((field) => (
        <Control
          key={[...under, field.key].join()}
          field={field}
          blank="Any"
          files={{ kind: under[0] === "environment" ? "panorama" : "picture", forLook: true }}
          stated={stated[field.key]}
          onChange={(value, gesture) => change(field, value, gesture)}
        />
      ))}
    </>
  );
}
