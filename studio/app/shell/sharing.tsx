// A change to a shared value is made for this shot at once, so that a drag is never held up. The user is then asked
// whether it belongs in the shared file.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { formatPath } from "../../../src/shot/explain.ts";
import { Button } from "./controls/index.ts";
import { documentState, sendChange } from "./document.ts";
import { baseName } from "./server.ts";

const MAX_NAMED = 3;

export function SharingBanner(): JSX.Element | null {
  const [answered, setAnswered] = useState<number>();
  const { question, revision } = documentState.value;
  if (question.length === 0 || answered === revision) return null;
  const keys = question.slice(0, MAX_NAMED).map(({ path }) => formatPath(path));
  const more = question.length > MAX_NAMED ? ` and ${question.length - MAX_NAMED} more` : "";
  const files = [...new Set(question.map(({ file }) => baseName(file)))].join(" and ");
  const share = () => sendChange("share", () => ({ paths: question.map(({ path }) => path) }));
  return (
    <div class="banner" role="status">
      <p>
        Is the change to {keys.join(", ")}
        {more} for this shot, or for every shot that includes {files}?
      </p>
      <div class="ending">
        <Button label={`Change ${files}`} onClick={share} />
        <Button label="This shot only" primary onClick={() => setAnswered(revision)} />
      </div>
    </div>
  );
}
