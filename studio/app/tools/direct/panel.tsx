import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { crowdOf } from "../../../../src/core/id-patterns.ts";
import { counted } from "../../../../src/core/text.ts";
import type { Patch } from "../../../protocol.ts";
import {
  Button,
  Buttons,
  Hint,
  NumberField,
  NumberInput,
  Row,
  Section,
  TextField,
} from "../../shell/controls/index.ts";
import { edit, set } from "../../shell/document.ts";
import { complain, notify } from "../../shell/notices.ts";
import { call } from "../../shell/server.ts";
import { shotView } from "../../stage/view.ts";
import { ChoiceField } from "../crowds/choice-field.tsx";
import { Swatch } from "../crowds/crowd-sections.tsx";
import { Warnings } from "../warnings.tsx";
import { EditList, selectMatching } from "./edit-list.tsx";
import { JointKeys } from "./joint-keys.tsx";
import { offsetPatch, turnPatch } from "./moving.ts";
import { Cues, Recipe, summaryOf, useReport } from "./report.tsx";
import { addressed, chosenIds, hideSelection, selection, setting } from "./selection.ts";

const MOST_SHOWN = 60;

function Freezing({ frozen }: { frozen?: boolean }): JSX.Element {
  const [busy, setBusy] = useState(false);
  const freeze = async (thaw: boolean): Promise<void> => {
    setBusy(true);
    await call<{ agents: number }>("stage/freeze", { agents: addressed.value, thaw }).then(
      ({ agents }) => notify(`${thaw ? "Thawed" : "Froze"} ${counted(agents, "path")}.`),
      complain,
    );
    setBusy(false);
  };
  return (
    <>
      <Button
        label="Freeze"
        hint="Keeps their paths, whatever else changes. It is saved at once"
        disabled={busy || frozen === true}
        onClick={() => freeze(false)}
      />
      <Button
        label="Thaw"
        hint="Hands their paths back to the simulation"
        disabled={busy || frozen === false}
        onClick={() => freeze(true)}
      />
    </>
  );
}

/** A field that is always empty: what is typed into it is added. */
const By = (props: { label: string; unit: string; name: string; patch(by: number): Patch }): JSX.Element => (
  <NumberInput
    label={props.label}
    value={undefined}
    placeholder="0"
    unit={props.unit}
    onChange={(by) => edit(props.name, [props.patch(by)])}
  />
);

function Changes(): JSX.Element {
  const { clips = [], casts = [] } = shotView.facts.value ?? {};
  const [speed, shift, cast, play] = [
    setting("speed", "Retime"),
    setting("shift", "Retime"),
    setting("cast", "Recast"),
    setting("play", "Change a clip"),
  ];
  const setFrom = (to?: number) =>
    play.found && edit("Change a clip", [set(["edits", play.found.index, "frame"], to && Math.round(to))]);
  return (
    <>
      <Row label="Move by">
        <By label="Move by X" unit="X" name="Move" patch={(by) => offsetPatch(by, 0)} />
        <By label="Move by Z" unit="Z" name="Move" patch={(by) => offsetPatch(0, by)} />
      </Row>
      <Row label="Turn by">
        <By label="Turn by" unit="°" name="Turn" patch={turnPatch} />
      </Row>
      <NumberField
        label="Speed"
        value={speed.value ?? 1}
        min={0.05}
        max={4}
        step={0.05}
        unit="times"
        onChange={(to) => speed.change(to === 1 ? undefined : to)}
      />
      <NumberField
        label="Later by"
        value={shift.value ?? 0}
        unit="frames"
        onChange={(to) => shift.change(to || undefined)}
      />
      <ChoiceField label="Recast" value={cast.value} names={casts} usual="As the crowd" onChange={cast.change} />
      <ChoiceField label="Clip" value={play.value} names={clips} usual="As the crowd" onChange={play.change} />
      {play.found && (
        <NumberField
          label="From frame"
          value={play.found.own.frame}
          placeholder="Always"
          onChange={setFrom}
          onClear={setFrom}
        />
      )}
    </>
  );
}

function Several({ ids }: { ids: readonly string[] }): JSX.Element {
  return (
    <div class="list scrolling">
      {ids.slice(0, MOST_SHOWN).map((id) => (
        <button key={id} type="button" aria-label={id} onClick={() => (selection.value = new Set([id]))}>
          <Swatch crowd={crowdOf(id)} />
          <span class="clipped">{id}</span>
        </button>
      ))}
      {ids.length > MOST_SHOWN && <Hint>and {counted(ids.length - MOST_SHOWN, "other")}</Hint>}
    </div>
  );
}

export function DirectPanel(): JSX.Element {
  const ids = chosenIds.value;
  const report = useReport(ids.length === 1 ? ids[0] : undefined);
  return (
    <>
      <Section title={ids.length > 1 ? counted(ids.length, "agent") : "Agent"}>
        <TextField
          label="ID"
          hint="Selects by ID. A star matches anything"
          value={ids.length === 1 ? ids[0] : ""}
          placeholder="crowd/*"
          onChange={selectMatching}
        />
        {ids.length === 0 && <Hint>Click someone in the viewport, or draw a loop round several.</Hint>}
        {ids.length > 1 && <Several ids={ids} />}
        {report && (
          <Row label="Is" hint={summaryOf(report)}>
            <span class="clipped">{summaryOf(report)}</span>
          </Row>
        )}
        {report && <Cues cues={report.cues} />}
        {ids.length > 0 && (
          <Buttons>
            <Button label="Hide" keys="H" onClick={hideSelection} />
            <Freezing frozen={report?.frozen} />
          </Buttons>
        )}
      </Section>
      {ids.length > 0 && (
        <Section title="Change">
          <Changes />
        </Section>
      )}
      {ids.length > 0 && (
        <Section title="Key a joint" folded>
          <JointKeys />
        </Section>
      )}
      {report && (
        <Section title="Recipe" folded>
          <Recipe recipe={report.recipe} />
        </Section>
      )}
      <Section title="Edits">
        <EditList />
      </Section>
      <Warnings />
    </>
  );
}
