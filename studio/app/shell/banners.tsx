// What lies over the view: a fault, a lost connection, a passing notice, and the question that a conflict asks.

import type { JSX } from "preact";
import { formatPlace } from "../../../src/core/errors.ts";
import type { Conflict, ConflictSide, Fault } from "../../protocol/document.ts";
import { Button, Buttons, Dialog, Hint } from "./controls/index.ts";
import { documentState, isServerSlow, sendChange } from "./document.ts";
import { faults, notice, notify, notifyError } from "./notices.ts";
import { RecoveryBanner } from "./recovery.tsx";
import { baseName, call, connected } from "./server.ts";
import { SharingBanner } from "./sharing.tsx";

export { baseName };

function FaultBanner({ fault, isStale }: { fault: Fault; isStale: boolean }): JSX.Element {
  const { problem, remedy, place, excerpt } = fault;
  const { undo } = documentState.value;
  return (
    <div class="banner error" role="alert">
      {place && <code title={place.file}>{formatPlace({ ...place, file: baseName(place.file) })}</code>}
      <p>
        {problem} <span class="quiet">{remedy}</span>
      </p>
      {excerpt?.trim() && <pre>{`${excerpt}\n${"^".padStart(Math.min(place?.column ?? 1, excerpt.length + 1))}`}</pre>}
      {isStale && (
        <div class="ending">
          <Hint>{undo ? "This is the last good view. " : ""}It updates as soon as the file is mended.</Hint>
          {undo && <Button label={`Undo ${undo}`} onClick={() => sendChange("undo")} />}
        </div>
      )}
    </div>
  );
}

function ConflictDialog({ file, mergeable }: Conflict): JSX.Element {
  const keep = (side: ConflictSide) => () =>
    call<string | null>("document/resolve", { file, keep: side }).then(
      (copy) => notify(copy ? `The other version is in ${baseName(copy)}.` : "Both sets of changes are kept."),
      notifyError,
    );
  return (
    <Dialog title={`${baseName(file)} has changed on disk`}>
      <p class="prose">
        You have unsaved changes too,{" "}
        {mergeable ? "but to other things, so both can be kept" : "and they cannot be merged"}. If you keep one version,
        the other is saved as a copy beside the file.
      </p>
      <Buttons>
        {mergeable && <Button primary label="Keep both" onClick={keep("both")} />}
        <Button label="Keep mine" onClick={keep("mine")} />
        <Button label="Take the disk's" onClick={keep("disk")} />
      </Buttons>
    </Dialog>
  );
}

export function Banners(): JSX.Element {
  const { fault: broken, conflicts } = documentState.value;
  const fault = broken ?? Object.values(faults.value).find(Boolean);
  return (
    <div class="banners">
      {!connected.value && (
        <div class="banner error" role="alert">
          <p>
            The studio has stopped.{" "}
            <span class="quiet">Start it again, and it will offer back any edits that were not saved.</span>
          </p>
        </div>
      )}
      {connected.value && isServerSlow.value && (
        <div class="banner passing" role="alert">
          <p>
            Waiting for the studio. <span class="quiet">Your last change has not been made yet.</span>
          </p>
        </div>
      )}
      <RecoveryBanner />
      <SharingBanner />
      {fault && <FaultBanner fault={fault} isStale={fault === broken} />}
      <div role="status">
        {notice.value && (
          <div class={notice.value.isError ? "banner passing error" : "banner passing"}>{notice.value.text}</div>
        )}
      </div>
      {conflicts[0] && <ConflictDialog {...conflicts[0]} />}
    </div>
  );
}
