import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { sourceFor } from "../../../../src/character/sources.ts";
import type { CastForm } from "../../../server/cast/form.ts";
import { Button, Buttons, ICONS, Section, Segments, TextInput } from "../../shell/controls/index.ts";
import { writtenAt } from "../../shell/document.ts";
import { castForm } from "../catalogue.ts";
import {
  addCharacter,
  changeCharacter,
  characterName,
  characterSpec,
  renameCharacter,
  unaddedCharacter,
} from "../character.ts";
import { isPublishDialogOpen } from "../library/publish.tsx";
import { frameAs } from "../preview/camera.ts";
import { resolvedFeatures } from "../preview/state.ts";
import { CastingPage } from "./casting.tsx";
import { Decals } from "./decals.tsx";
import { Expression } from "./expression.tsx";
import { CharacterFields } from "./fields.tsx";
import { Zones } from "./zones.tsx";

const COPY_ICON = "M9 9h11v11H9zM5 15H4V4h11v1";
const PAGES = ["Role", "Body", "Head", "Clothes", "Decals", "Acting"] as const;
type Page = (typeof PAGES)[number];
const page = signal<Page>("Role");

function openPage(next: Page): void {
  page.value = next;
  if (next !== "Role") frameAs(next === "Head" || next === "Acting" ? "face" : "body");
}

function PageContents({ form }: { form: CastForm }): JSX.Element {
  const firstGarment = form.zones.findIndex(({ zone }) => zone === "top");
  switch (page.value) {
    case "Role":
      return <CastingPage form={form} model={false} />;
    case "Body":
      return (
        <Section title="Body">
          <CharacterFields fields={form.body} />
        </Section>
      );
    case "Head":
      return (
        <>
          <Section title="Head and hair">
            <CharacterFields fields={form.head} />
            <Zones
              form={form}
              zones={form.zones
                .slice(0, firstGarment)
                .map((each) => ({ ...each, fields: each.fields.filter(({ key }) => key.endsWith("Color")) }))}
            />
          </Section>
          <Section title="Features">
            <CharacterFields fields={form.face} under={["face"]} />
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

export function CastSidebar(): JSX.Element {
  const form = castForm.value;
  const model =
    characterSpec.value.file !== undefined ||
    characterSpec.value.vehicle !== undefined ||
    Boolean(characterSpec.value.from && !sourceFor(resolvedFeatures.value).outfit);
  return (
    <div class="cast-side">
      <header>
        <div class="named">
          <TextInput
            label="Character's name"
            value={characterName.value}
            onChange={(text) => text.trim() && renameCharacter(text.trim())}
          />
          <Button
            label="Duplicate the character"
            icon={COPY_ICON}
            disabled={Boolean(unaddedCharacter.value)}
            onClick={() => addCharacter(characterName.value, writtenAt("characters", characterName.value) ?? {})}
          />
          <Button
            label="Remove the character"
            icon={ICONS.remove}
            disabled={Boolean(unaddedCharacter.value)}
            onClick={() => renameCharacter(undefined)}
          />
        </div>
        <Buttons>
          {unaddedCharacter.value && <Button label="Add to the shot" primary onClick={() => changeCharacter("", [])} />}
          <Button label="Publish" hint="Publish to the library" onClick={() => (isPublishDialogOpen.value = true)} />
        </Buttons>
        {!model && <Segments label="Page" value={page.value} options={PAGES} onChange={openPage} />}
      </header>
      {form && (model ? <CastingPage form={form} model /> : <PageContents form={form} />)}
    </div>
  );
}
