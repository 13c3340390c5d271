import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Published } from "../../../../farm/kit/publish.ts";
import { messageOf } from "../../../../src/core/errors.ts";
import { labelOf } from "../../forms/words.ts";
import { Button, Buttons, Dialog, Hint, Progress, Select, TextField } from "../../shell/controls/index.ts";
import { notify } from "../../shell/notices.ts";
import { call } from "../../shell/server.ts";
import { name, spec } from "../character.ts";
import { drawn, who } from "../fitting.ts";
import { castForm, shelf, takeStock } from "../stock.ts";

export const publishing = signal(false);

export function PublishDialog(): JSX.Element {
  const [as, setAs] = useState(spec.value.from?.split("@")[0] ?? name.value);
  const [[only, setOnly], [note, setNote]] = [useState(""), useState("")];
  const [[busy, setBusy], [problem, setProblem]] = [useState(false), useState("")];
  const close = (): boolean => (publishing.value = false);
  const worn = (castForm.value?.zones ?? []).filter(({ zone }) => drawn.value[zone]);
  const latest = shelf.value?.find((entry) => entry.name === as)?.versions.at(-1);
  const publish = async (): Promise<void> => {
    setBusy(true);
    try {
      const body = { ...who.value, as, note: note || undefined, only: only ? [only] : undefined };
      const { name, version, changed } = await call<Published>("cast/publish", body);
      await takeStock();
      notify(
        changed.length > 0
          ? `Published ${name}, version ${version}.`
          : `Version ${version} of ${name} is already this.`,
      );
      close();
    } catch (error) {
      setProblem(messageOf(error));
      setBusy(false);
    }
  };
  return (
    <Dialog title="Publish to the library" onClose={close}>
      <div class="publishing">
        <TextField label="Name" value={as} onChange={(text) => setAs(text.trim())} />
        <Select
          label="What"
          value={only}
          options={[
            ["", "The whole person"],
            ...worn.map(({ zone }): [string, string] => [zone, `Only the ${labelOf(zone).toLowerCase()}`]),
          ]}
          onChange={setOnly}
        />
        <TextField label="Note" value={note} placeholder="What has changed" onChange={setNote} />
        <Hint>
          {latest
            ? `This adds version ${latest + 1}. Shots that cast ${as} will follow it, unless they name a version.`
            : "What you see is stored, and is then the same in every shot."}
        </Hint>
        {problem && !busy && (
          <p class="problem" role="alert">
            {problem}
          </p>
        )}
        {busy && <Progress label="Drawing the thumbnail" />}
      </div>
      <Buttons>
        <Button label="Cancel" disabled={busy} onClick={close} />
        <Button label={`Publish version ${(latest ?? 0) + 1}`} primary disabled={busy} onClick={publish} />
      </Buttons>
    </Dialog>
  );
}
