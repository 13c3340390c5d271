import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { CastForm } from "../../../server/cast/form.ts";
import { Button, Buttons, ICONS, Section, Segments, TextInput } from "../../shell/controls/index.ts";
import { writtenAt } from "../../shell/document.ts";
import { addCharacter, change, name, rename, spec, visitor } from "../character.ts";
import { drawn } from "../fitting.ts";
import { publishing } from "../library/publish.tsx";
import { frameAs } from "../room/camera.ts";
import { castForm } from "../stock.ts";
import { Decals } from "./decals.tsx";
import { Expression } from "./expression.tsx";
import { Keys } from "./keys.tsx";
import { Role } from "./role.tsx";
import { Zones } from "./zones.tsx";

const COPY = "M9 9h11v11H9zM5 15H4V4h11v1";
const PAGES = ["Role", "Body", "Head", "Clothes", "Decals", "Acting"] as const;
type Page = (typeof PAGES)[number];
const page = signal<Page>("Role");

function turnTo(next: Page): void {
  page.value = next;
  if (next !== "Role") frameAs(next === "Head" || next === "Acting" ? "face" : "body");
}

function Contents({ form }: { form: CastForm }): JSX.Element {
  const firstGarment = form.zones.findIndex(({ zone }) => zone === "top");
  switch (page.value) {
    case "Role":
      return <Role form={form} model={false} />;
    case "Body":
      return (
        <Section title="Body">
          <Keys fields={form.body} />
        </Section>
      );
    case "Head":
      return (
        <>
          <Section title="Head and hair">
            <Keys fields={form.head} />
            <Zones
              form={form}
              zones={form.zones
                .slice(0, firstGarment)
                .map((each) => ({ ...each, fields: each.fields.filter(({ key }) => key.endsWith("Color")) }))}
            />
          </Section>
          <Section title="Features">
            <Keys fields={form.face} under={["face"]} />
          </Section>
        </>
      );
    case "Clothes":
      return (
        <Section title="Clothes and props">
          <Zones form={form} zones={form.zones.slice(firstGarment)} />
        </Section>
      );
    case "Decals":
      return <Decals form={form} />;
    case "Acting":
      return <Expression />;
  }
}

export function CastSide(): JSX.Element {
  const form = castForm.value;
  const model = spec.value.file !== undefined || Boolean(spec.value.from && drawn.value.type?.startsWith("own:"));
  return (
    <div class="cast-side">
      <header>
        <div class="named">
          <TextInput
            label="Character's name"
            value={name.value}
            onChange={(text) => text.trim() && rename(text.trim())}
          />
          <Button
            label="Duplicate the character"
            icon={COPY}
            disabled={Boolean(visitor.value)}
            onClick={() => addCharacter(name.value, writtenAt("characters", name.value) ?? {})}
          />
          <Button
            label="Remove the character"
            icon={ICONS.remove}
            disabled={Boolean(visitor.value)}
            onClick={() => rename(undefined)}
          />
        </div>
        <Buttons>
          {visitor.value && <Button label="Add to the shot" primary onClick={() => change("", [])} />}
          <Button label="Publish" hint="Publish to the library" onClick={() => (publishing.value = true)} />
        </Buttons>
        {!model && <Segments label="Page" value={page.value} options={PAGES} onChange={turnTo} />}
      </header>
      {form && (model ? <Role form={form} model /> : <Contents form={form} />)}
    </div>
  );
}
