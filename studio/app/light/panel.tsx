import type { JSX } from "preact";
import type { Field } from "../../server/forms/fields.ts";
import { useAnswer } from "../forms/asked.ts";
import { labelOf } from "../forms/words.ts";
import { Hint, Section, Toggle } from "../shell/controls/index.ts";
import { shot, writtenAt } from "../shell/document.ts";
import { addShortcut } from "../shell/shortcuts.ts";
import { addPanel, currentPanel, fill } from "../shell/slots.ts";
import { Dial } from "./dial.tsx";
import { sunShines } from "./handles.ts";
import "./light.css";
import { Lamps, Materials } from "./lists.tsx";
import { changeLook, chosenLamp, removeLamp } from "./look.ts";
import { Moods } from "./moods.tsx";
import { LightOverlay } from "./overlay.tsx";
import { Settings } from "./settings.tsx";
import { Storing } from "./storing.tsx";

function Part({ field }: { field: Field }): JSX.Element | null {
  if (field.kind === "list") return field.key === "lights" ? <Lamps {...field} /> : <Materials {...field} />;
  if (field.kind !== "group") return null;
  const { key, hint, fields, switched } = field;
  const on = writtenAt("look", key) !== false;
  return (
    <Section title={labelOf(key)} folded={key !== "sun" && key !== "sky"}>
      {key === "sun" &&
        (sunShines() ? (
          <div class="sky-view">
            <Dial />
            <Moods />
          </div>
        ) : (
          <Hint>The environment's own sun shines in place of this one.</Hint>
        ))}
      {hint && <Hint>{hint}</Hint>}
      {switched && (
        <Toggle
          label="On"
          value={on}
          onChange={(wanted) => changeLook(labelOf(key), [key], wanted ? undefined : false)}
        />
      )}
      {on && <Settings fields={fields} under={[key]} />}
    </Section>
  );
}

const FIRST = ["sun", "lights"];

function LightSide(): JSX.Element {
  const fields = useAnswer<Field[]>("look/form", undefined) ?? [];
  const parts = [
    ...fields.filter(({ key }) => FIRST.includes(key)),
    ...fields.filter(({ key }) => !FIRST.includes(key)),
  ];
  return (
    <>
      {parts.map((field) => (
        <Part key={field.key} field={field} />
      ))}
      <Section title="Air and exposure">
        <Settings fields={fields.filter(({ kind }) => kind !== "group" && kind !== "list")} />
      </Section>
      <Storing />
    </>
  );
}

addPanel({ id: "light", title: "Light", order: 40, Side: LightSide });
fill("overlay", LightOverlay);
addShortcut({
  keys: ["Delete", "Backspace"],
  label: "Remove the light",
  group: "Light",
  when: () => currentPanel().id === "light" && shot.value.look.lights[chosenLamp.value ?? -1] !== undefined,
  run: () => removeLamp(chosenLamp.value as number),
});
