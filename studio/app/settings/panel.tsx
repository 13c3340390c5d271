import type { JSX } from "preact";
import { parseFrames } from "../../../src/core/time.ts";
import { Button, Hint, ICONS, NumberInput, Row, Section, Select, TextField, Toggle } from "../shell/controls/index.ts";
import { edit, shot, writtenAt } from "../shell/document.ts";
import { set } from "../shell/patches.ts";
import { addPanel } from "../shell/slots.ts";
import { Clips } from "./clips.tsx";
import { DEFAULT_START, originAfter } from "./origin.ts";
import { Plate } from "./plate.tsx";
import { SetSection } from "./set.tsx";
import { Sources } from "./sources.tsx";

const RATES = ["23.976", "24", "25", "29.97", "30", "48", "50", "60"];
const SIZES = ["640x360", "960x540", "1280x720", "1920x1080", "2048x858", "2048x1080", "3840x2160"];

/** Further from the origin than this, walkers have left the places where they were painted. */
const FAR_SECONDS = 10;

function setFrames(text: string): Promise<boolean> {
  const frames = text ? parseFrames(text) : [DEFAULT_START];
  const [before] = parseFrames(shot.value.frames) as number[];
  const stated = writtenAt<number>("origin");
  const origin = "problem" in frames ? stated : originAfter(stated, before, frames[0]);
  return edit("Set the frames", [set(["frames"], text || undefined), set(["origin"], origin)]);
}

const setOrigin = (value: number | undefined): Promise<boolean> => edit("Set the origin", [set(["origin"], value)]);

function TimingSection(): JSX.Element {
  const { frames, fps, origin, seed, resolution } = shot.value;
  const cut = parseFrames(frames) as number[];
  const count = cut.length;
  const rate = String(writtenAt("fps") ?? 24);
  const lead = cut[0] - origin;
  const setSeed = (value: number): unknown => edit("Set the seed", [set(["seed"], Math.round(value))]);
  return (
    <Section title="Shot">
      <TextField label="Frames" hint="The cut, such as 1001-1096" value={frames} onChange={setFrames} />
      <Row label="">
        <Hint>
          {count} {count === 1 ? "frame" : "frames"}, {((count * fps[1]) / fps[0]).toFixed(1)} s
        </Hint>
      </Row>
      <Row label="Origin" hint="The frame at which people stand where they were placed">
        <NumberInput label="Origin" value={origin} onChange={setOrigin} onClear={() => setOrigin(undefined)} />
      </Row>
      {Math.abs((lead * fps[1]) / fps[0]) > FAR_SECONDS && (
        <Hint>
          The cut starts {Math.abs(lead).toLocaleString("en")} frames {lead > 0 ? "after" : "before"} the origin, so
          walkers are far from where they were placed.
        </Hint>
      )}
      <Select
        label="Frame rate"
        value={rate}
        options={[...new Set([...RATES, rate])].map((each) => [each, `${each} fps`] as const)}
        onChange={(value) => edit("Set the frame rate", [set(["fps"], Number(value) || value)])}
      />
      <TextField
        label="Resolution"
        value={resolution.join("x")}
        suggestions={SIZES}
        onChange={(value) => edit("Set the resolution", [set(["resolution"], value || undefined)])}
      />
      <Row label="Seed" hint="Another seed gives other people, in other places">
        <NumberInput label="Seed" value={seed} min={0} max={2 ** 32 - 1} onChange={setSeed} />
        <Button label="Another seed" icon={ICONS.dice} onClick={() => setSeed(Math.random() * 9999)} />
      </Row>
    </Section>
  );
}

function OutputSection(): JSX.Element {
  const { format, codec, plate, transparent = plate !== undefined } = shot.value.output;
  const change = (key: string) => (value: unknown) => edit("Set the output", [set(["output", key], value)]);
  return (
    <Section title="Output">
      <Select
        label="Format"
        value={format}
        options={[
          ["png", "PNG"],
          ["exr", "OpenEXR, with depth and mattes"],
        ]}
        onChange={change("format")}
      />
      <Select
        label="Codec"
        value={codec}
        options={[
          ["h264", "H.264"],
          ["prores422", "ProRes 422"],
          ["prores4444", "ProRes 4444"],
        ]}
        onChange={change("codec")}
      />
      <Plate />
      <Toggle
        label="Transparent"
        hint="Leaves out sky and ground, and keeps the shadows"
        value={transparent}
        onChange={change("transparent")}
      />
      {plate !== undefined && !transparent && <Hint>The movie shows the plate only behind transparent frames.</Hint>}
    </Section>
  );
}

const ShotSidebar = (): JSX.Element => (
  <>
    <TimingSection />
    <SetSection />
    <Clips />
    <OutputSection />
    <Sources />
  </>
);

addPanel({ id: "shot", title: "Shot", order: 50, Sidebar: ShotSidebar });
