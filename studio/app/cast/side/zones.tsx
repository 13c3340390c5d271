// What is worn in each zone. Pointing at a part tries it on.
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { CastForm, ZoneForm } from "../../../server/cast/form.ts";
import { isMixture, namesIn, Resettable } from "../../forms/control.tsx";
import { labelOf } from "../../forms/words.ts";
import { type Changes, change, statedAt } from "../character.ts";
import { drawn, tryingOn } from "../fitting.ts";
import { Covered } from "./covered.tsx";
import { Keys } from "./keys.tsx";

const openZone = signal("top");

/** States the part, and gives back to the tables any stated part that it cannot be worn with. */
export function wearing({ rules, zones }: CastForm, zone: string, part: string): Changes {
  const rulesOf = (name: unknown) => (typeof name === "string" && Object.hasOwn(rules, name) ? rules[name] : undefined);
  const bars = (a: unknown, b: unknown, inZone: string): boolean =>
    [inZone, b as string, ...(rulesOf(b)?.tags ?? [])].some(
      (word) => rulesOf(b) && rulesOf(a)?.excludes.includes(word),
    );
  const rivals = zones.filter((other) => {
    const worn = statedAt([other.zone]);
    const leftBare = worn === "none" && !other.parts.includes(worn) && zone === "top";
    return other.zone !== zone && (leftBare || bars(part, worn, other.zone) || bars(worn, part, zone));
  });
  return [...rivals.map((other) => [[other.zone], undefined] as const), [[zone], part]];
}

function Parts({ form, zone, parts }: { form: CastForm } & ZoneForm): JSX.Element {
  const stated = statedAt([zone]);
  const mixture = isMixture(stated) ? namesIn(stated) : stated === undefined ? [] : [String(stated)];
  const barred = (part: string): boolean => Number(drawn.value.age) < 18 && form.rules[part]?.tags?.includes("adult");
  const takeOff = (): void => {
    if (tryingOn.peek().length > 0) tryingOn.value = [];
  };
  useEffect(() => takeOff, []);
  const pick = async (part: string, adding: boolean): Promise<void> => {
    const others = mixture.filter((each) => each !== part);
    const several = others.length < mixture.length ? others : [...others, part];
    const changes: Changes = !adding
      ? wearing(form, zone, part)
      : [[[zone], several.length > 1 ? several : several[0]]];
    await change(labelOf(zone), changes);
    takeOff();
  };
  return (
    <fieldset class="chips" aria-label={`${labelOf(zone)} parts`} onPointerLeave={takeOff}>
      {[...new Set([...parts, ...mixture])].map((part) => (
        <button
          key={part}
          type="button"
          class={(drawn.value[zone] ?? "none") === part ? "drawn" : undefined}
          aria-pressed={mixture.includes(part)}
          disabled={barred(part)}
          title={barred(part) ? "For adults" : "Shift-click to mix several"}
          onPointerEnter={() => (tryingOn.value = barred(part) ? [] : wearing(form, zone, part))}
          onClick={({ shiftKey }) => pick(part, shiftKey)}
        >
          {labelOf(part)}
        </button>
      ))}
    </fieldset>
  );
}

function Zone({ form, ...own }: { form: CastForm } & ZoneForm): JSX.Element {
  const { zone, fields } = own;
  const [label, stated, open] = [labelOf(zone), statedAt([zone]), openZone.value === zone];
  const part = drawn.value[zone];
  const worn = isMixture(stated)
    ? `${namesIn(stated).length} mixed`
    : labelOf(String(stated ?? part?.split(":")[0] ?? "none"));
  const colour = part && drawn.value[`${zone}Color`];
  return (
    <div class={open ? "zone open" : "zone"}>
      <Resettable label={label} stated={stated !== undefined} onReset={() => change(label, [[[zone], undefined]])}>
        <button
          type="button"
          class="row"
          aria-label={label}
          aria-expanded={open}
          onClick={() => (openZone.value = open ? "" : zone)}
        >
          <span class="label">{label}</span>
          <span class="value">
            <span class={part || stated ? "worn" : "worn bare"}>{worn}</span>
            {colour && <span class="swatch" style={{ background: colour }} />}
          </span>
        </button>
      </Resettable>
      {open && <Parts form={form} {...own} />}
      {open && <Covered zone={zone} />}
      {open && (part || stated) && <Keys fields={fields} prefix={zone} />}
    </div>
  );
}

export const Zones = ({ form, zones }: { form: CastForm; zones: readonly ZoneForm[] }): JSX.Element => (
  <div class="zones">
    {zones.map((each) => (
      <Zone key={each.zone} form={form} {...each} />
    ))}
  </div>
);
