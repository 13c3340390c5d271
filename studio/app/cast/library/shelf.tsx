// The shot's characters, and the library by thumbnail.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Shelved } from "../../../server/cast/shelf.ts";
import { labelOf } from "../../forms/words.ts";
import { Button, Buttons, Hint, Section, Select } from "../../shell/controls/index.ts";
import { shot } from "../../shell/document.ts";
import { notify } from "../../shell/notices.ts";
import { addCharacter, change, chosen, name, names, spec, visit, visitor } from "../character.ts";
import { wearing } from "../side/zones.tsx";
import { castForm, shelf } from "../stock.ts";

const SEARCH_FROM = 7;

/** A character is shown as a visitor, and a garment is put on whoever is there. */
function take({ name, whole, zone, fault }: Shelved): void {
  if (whole) visit(name, { from: name });
  else if (zone && castForm.value) void change(labelOf(zone), wearing(castForm.value, zone, name));
  else notify(fault ?? `${name} holds several components, and no body. Publish each under a name of its own.`, true);
}

function Card(entry: Shelved): JSX.Element {
  const { name, versions, summary, note, pictured, zone } = entry;
  const shown =
    spec.value.from?.split("@")[0] === name ||
    (zone !== undefined && (spec.value as Record<string, unknown>)[zone] === name);
  return (
    <button
      type="button"
      aria-label={`${name} in the library`}
      aria-pressed={shown}
      title={[name, summary, note].filter(Boolean).join("\n")}
      onClick={() => take(entry)}
    >
      {pictured ? (
        <img src={`cast/thumbnail/${encodeURIComponent(`${name}@${versions.at(-1)}`)}`} alt="" loading="lazy" />
      ) : (
        <span class="blank">{summary}</span>
      )}
      <span class="name">{name}</span>
      <span class="tag">{`${zone ? `${labelOf(zone)} ` : ""}v${versions.at(-1)}`}</span>
    </button>
  );
}

function Version({ from }: { from: string }): JSX.Element | null {
  const [published, version = ""] = from.split("@");
  const versions = shelf.value?.find((entry) => entry.name === published)?.versions ?? [];
  const pin = (number: string): void => {
    const reference = number ? `${published}@${number}` : published;
    if (visitor.value) visit(name.value, { from: reference });
    else void change("Version", [[["from"], reference]]);
  };
  return (
    <Select
      label="Version"
      value={version === "latest" ? "" : version}
      options={[["", "Latest"], ...versions.map(String).reverse()]}
      onChange={pin}
    />
  );
}

export function Shelf(): JSX.Element {
  const [sought, seek] = useState("");
  const all = shelf.value ?? [];
  const found = all.filter(({ name, summary, note }) =>
    `${name} ${summary} ${note ?? ""}`.toLowerCase().includes(sought.toLowerCase()),
  );
  const kindOf = (each: string): string => {
    const { from, file, seed } = shot.value.characters[each];
    return from ? "library" : file ? "model" : seed === undefined ? "varies" : "one person";
  };
  return (
    <aside class="cast-shelf" aria-label="Characters">
      <Section title="In this shot">
        {names.value.length === 0 && (
          <Hint>No characters yet, so everyone is different. Change anything on the right to make one.</Hint>
        )}
        <div class="list">
          {names.value.map((each) => (
            <button
              key={each}
              type="button"
              aria-label={each}
              aria-pressed={!visitor.value && each === name.value}
              onClick={() => (chosen.value = each)}
            >
              <span class="name">{each}</span>
              <span class="quiet">{kindOf(each)}</span>
            </button>
          ))}
        </div>
        <Buttons>
          <Button label="New character" onClick={() => addCharacter("person", {})} />
        </Buttons>
      </Section>
      <Section title="Library">
        {shelf.value?.length === 0 && <Hint>Publish a character to use it in other shots.</Hint>}
        {all.length >= SEARCH_FROM && (
          <input
            type="text"
            aria-label="Search the library"
            placeholder="Search"
            value={sought}
            onInput={(event) => seek(event.currentTarget.value)}
          />
        )}
        {spec.value.from && <Version from={spec.value.from} />}
        <div class="cards">
          {found.map((entry) => (
            <Card key={entry.name} {...entry} />
          ))}
        </div>
      </Section>
    </aside>
  );
}
