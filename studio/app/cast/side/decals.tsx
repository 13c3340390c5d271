import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { CastForm } from "../../../server/cast/form.ts";
import { FilePicker } from "../../forms/file-picker.tsx";
import { labelOf } from "../../forms/words.ts";
import { Button, Buttons, Hint, Row, Section, Segments, TextField } from "../../shell/controls/index.ts";
import { change, spec } from "../character.ts";
import { drawn } from "../fitting.ts";
import { lookAtPlace } from "../room/camera.ts";
import { Covered } from "./covered.tsx";
import { Keys } from "./keys.tsx";
import { Squad } from "./squad.tsx";

const spot = signal<readonly [zone: string, place: string]>(["top", "chest"]);
const ONLY_FOR_TEXT = ["font", "outline", "shadow", "bend"];

function Places({ form }: { form: CastForm }): JSX.Element {
  const [zone, chosen] = spot.value;
  const placesOn = (wanted: string): readonly string[] => form.zones.find((each) => each.zone === wanted)?.places ?? [];
  const zones = form.zones.flatMap((each) =>
    each.places.length > 0 ? [[each.zone, labelOf(each.zone)] as const] : [],
  );
  const pick = (on: string, place: string): void => {
    spot.value = [on, place];
    lookAtPlace(on, place);
  };
  return (
    <Section title="Place">
      <Segments label="Garment" value={zone} options={zones} onChange={(on) => pick(on, placesOn(on)[0])} />
      <fieldset class="chips" aria-label={`Places on the ${zone}`}>
        {placesOn(zone).map((place) => (
          <button
            key={place}
            type="button"
            class={drawn.value[`decal.${zone}.${place}`] || spec.value.decals?.[zone]?.[place] ? "filled" : undefined}
            aria-pressed={place === chosen}
            onClick={() => pick(zone, place)}
          >
            {labelOf(place)}
          </button>
        ))}
      </fieldset>
    </Section>
  );
}

function Decal({ form }: { form: CastForm }): JSX.Element {
  const [zone, place] = spot.value;
  const [path, decal] = [["decals", zone, place], spec.value.decals?.[zone]?.[place]];
  const print = (key: "text" | "image", value: string | undefined): unknown => {
    const { text: _, image: __, ...manner } = decal ?? {};
    if (value) return change("Decal", [[path, { [key]: value, ...manner }]]);
    return decal?.[key] !== undefined && change("Remove the decal", [[path, undefined]]);
  };
  const fields = form.decal.filter(
    ({ key }) => key !== "text" && key !== "image" && !(decal?.image && ONLY_FOR_TEXT.includes(key)),
  );
  return (
    <Section title={`${labelOf(zone)}: ${labelOf(place).toLowerCase()}`}>
      {!drawn.value[zone] && drawn.value.type === "human" && (
        <Hint>This person has no {zone}, so the decal will not show.</Hint>
      )}
      <Covered zone={zone} />
      <TextField
        label="Lettering"
        value={String(decal?.text ?? "")}
        placeholder="A name or a number"
        onChange={(text) => print("text", text)}
      />
      <Row label="Picture">
        <FilePicker label="Picture" kind="picture" value={decal?.image} onChange={(image) => print("image", image)} />
      </Row>
      {decal && (
        <>
          <Keys fields={fields} under={path} usual={{ scale: 1, font: "block" }} />
          <Buttons>
            <Button label="Remove the decal" onClick={() => change("Remove the decal", [[path, undefined]])} />
          </Buttons>
        </>
      )}
    </Section>
  );
}

export const Decals = ({ form }: { form: CastForm }): JSX.Element => (
  <>
    <Places form={form} />
    <Decal form={form} />
    <Section title="Team" folded={!spec.value.team}>
      <Hint>A team shows on the wardrobe Supporter.</Hint>
      <Keys fields={form.team} under={["team"]} />
      <Squad />
    </Section>
  </>
);
