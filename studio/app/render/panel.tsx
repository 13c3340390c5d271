import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { counted } from "../../../src/core/text.ts";
import { parseFrames } from "../../../src/core/time.ts";
import { Button, Buttons, Dialog, Hint, Progress, Row, Section, Segments, TextField } from "../shell/controls/index.ts";
import { revision, shot } from "../shell/document.ts";
import { complain, notify, showFault } from "../shell/notices.ts";
import { call } from "../shell/server.ts";
import { addShortcut } from "../shell/shortcuts.ts";
import { addPanel, currentPanel, fill, openPanel } from "../shell/slots.ts";
import { Flipbook } from "./flipbook.tsx";
import { fractionOf, JobList, progressText } from "./job-list.tsx";
import "./render.css";
import {
  askedFrames,
  choices,
  isAsking,
  jobs,
  onFarm,
  output,
  ownJob,
  quality,
  someFrames,
  startRender,
  survey,
} from "./state.ts";

const QUALITY_HINTS = {
  draft: "The quickest picture that shows the action.",
  preview: "Smooth edges and the sun's shadows.",
  final: "Motion blur, and every effect of the look.",
};

function chooseFrames(text: string): void {
  const frames = parseFrames(text);
  if (text && "problem" in frames) notify(`${frames.problem} Write frames as in 1040, or 1001-1096x4.`, true);
  else someFrames.value = text;
}

function ReplaceDialog(): JSX.Element {
  const close = (): boolean => (isAsking.value = false);
  return (
    <Dialog title="Replace the rendered frames?" onClose={close}>
      <p class="prose">{survey.value?.replaces?.replace("This frame", "What is there")}</p>
      <Buttons>
        <Button label="Keep them" onClick={close} />
        <Button primary label="Replace them" onClick={() => startRender(true)} />
      </Buttons>
    </Dialog>
  );
}

function Stale(): JSX.Element {
  const { isDone, stale = {}, tilesEach = 0, reasons = [], warnings = [], fault } = survey.value ?? {};
  const tiles = Object.values(stale).reduce((sum, each) => sum + each, 0);
  const total = counted(tilesEach * askedFrames.value.length, "tile");
  return (
    <Section title="To draw">
      {fault ? (
        <p class="trouble">{fault.problem}</p>
      ) : isDone ? (
        <p>{tiles > 0 ? `${tiles.toLocaleString("en-US")} of ${total}` : "Every frame is up to date."}</p>
      ) : (
        <>
          <Hint>Looking for what has changed…</Hint>
          <Progress label="Looking" value={Object.keys(stale).length / askedFrames.value.length} />
        </>
      )}
      {tiles > 0 &&
        reasons.map((line) => (
          <p key={line} class="reason">
            {line}
          </p>
        ))}
      {[...new Set(warnings)].map((line) => (
        <Hint key={line}>{line}</Hint>
      ))}
    </Section>
  );
}

function Side(): JSX.Element {
  const [isBusy, { fault }] = [ownJob.value !== undefined, survey.value ?? {}];
  useEffect(() => {
    if (isBusy) return;
    const left = new AbortController();
    call("render/survey", choices.value, left.signal).catch(complain);
    return () => left.abort();
  }, [revision.value, choices.value, isBusy]);
  useEffect(() => {
    showFault("render", fault?.place && fault);
    return () => showFault("render");
  }, [fault]);
  return (
    <>
      <Section title="Render">
        <Row label="Quality" hint={QUALITY_HINTS[quality.value]}>
          <Segments
            label="Quality"
            value={quality.value}
            options={[
              ["draft", "Draft"],
              ["preview", "Preview"],
              ["final", "Final"],
            ]}
            onChange={(value) => (quality.value = value)}
          />
        </Row>
        <TextField
          label="Only frames"
          hint="Such as 1040, or 1001-1096x4. The movie is left as it is."
          value={someFrames.value}
          placeholder={`All, ${shot.value.frames}`}
          onChange={chooseFrames}
        />
        {jobs.value?.farm && (
          <Row label="Where">
            <Segments
              label="Where"
              value={onFarm.value ? "farm" : "here"}
              options={[
                ["here", "Here"],
                ["farm", "On the farm"],
              ]}
              onChange={(value) => (onFarm.value = value === "farm")}
            />
          </Row>
        )}
        <Buttons>
          <Button primary label="Save and render" keys="Mod+Enter" disabled={isBusy} onClick={() => startRender()} />
        </Buttons>
        <p class="hint path" title={output.value?.folder}>
          Into <bdi>{output.value?.folder}</bdi>
        </p>
      </Section>
      {!isBusy && <Stale />}
      <JobList />
      {isAsking.value && <ReplaceDialog />}
    </>
  );
}

function Status(): JSX.Element | null {
  const job = ownJob.value;
  if (!job || currentPanel().id === "render") return null;
  return (
    <button type="button" class="render-status" title="Show the render" onClick={() => (openPanel.value = "render")}>
      {progressText(job)}
      <Progress label="Render" value={fractionOf(job)} />
    </button>
  );
}

addPanel({ id: "render", title: "Render", order: 60, Side, Main: Flipbook });
fill("status", Status);
addShortcut({
  group: "Everywhere",
  label: "Render",
  keys: "Mod+Enter",
  whileTyping: true,
  run() {
    if (currentPanel().id === "render") startRender();
    else openPanel.value = "render";
  },
});
