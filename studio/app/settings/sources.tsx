// Says where each value of a shot that includes other files is written.
import type { JSX } from "preact";
import type { ValueSource } from "../../protocol/document.ts";
import { useQuery } from "../forms/query.ts";
import { Button, Buttons, Section } from "../shell/controls/index.ts";
import { documentState, sendChange } from "../shell/document.ts";
import { baseName } from "../shell/server.ts";

function SourceRow({ source: { key, value, place, override } }: { source: ValueSource }): JSX.Element {
  const send = (action: string) => () => sendChange(action, () => ({ paths: [override?.path] }));
  return (
    <div class="source">
      <p title={`${key}: ${value}`}>
        <span class="clipped">
          {key} <span class="quiet">{value === "null" ? "taken away" : value}</span>
        </span>
        <span class="quiet">line {place.line}</span>
      </p>
      {override && (
        <Buttons>
          <Button label={`Move to ${baseName(override.file)}`} onClick={send("share")} />
          {override.replaces && <Button label="Use the shared value" onClick={send("revert")} />}
        </Buttons>
      )}
    </div>
  );
}

function SourceSections(): JSX.Element {
  const { file, included, revision } = documentState.value;
  const sources = useQuery<ValueSource[]>("document/sources", undefined, revision) ?? [];
  return (
    <>
      {[file, ...included.toReversed()].map((each) => (
        <Section key={each} title={each === file ? "Set in this shot" : `From ${baseName(each)}`} folded>
          {sources
            .filter(({ place }) => place.file === each)
            .map((source) => (
              <SourceRow key={source.key} source={source} />
            ))}
        </Section>
      ))}
    </>
  );
}

export const Sources = (): JSX.Element | null => (documentState.value.included.length > 0 ? <SourceSections /> : null);
