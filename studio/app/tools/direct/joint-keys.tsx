// Keys that turn one joint of the selection, on top of its clips.
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { smoothAt } from "../../../../src/core/math/keys.ts";
import { JOINTS, type JointName } from "../../../../src/rig/humanoid.ts";
import { Button, Buttons, Select, Slider } from "../../shell/controls/index.ts";
import { edit, frame, remove, set } from "../../shell/document.ts";
import { shotView } from "../../stage/view.ts";
import { newEdit, ownEdit } from "./selection.ts";

const AXES = ["About X", "About Y", "About Z"];

const joint = signal<JointName>("head");

function ownKeys() {
  const found = ownEdit(({ joints }) => Boolean(joints?.some((each) => each.joint === joint.value)));
  const joints = found?.own.joints ?? [];
  const at = joints.findLastIndex((each) => each.joint === joint.value);
  const isAlone = joints.length === 1 && Object.keys(found?.own ?? {}).length === 2;
  const path = found && ["edits", found.index, "joints", at];
  return { keys: joints[at]?.keys ?? [], path, whole: isAlone ? path?.slice(0, 2) : path };
}

/** The first key makes an edit, which the next must find, so each waits for the one before. */
function useKeying(): (rotate: number[], gesture?: string) => Promise<unknown> {
  const state = useRef({ turn: Promise.resolve() as Promise<unknown>, newest: [] as number[] }).current;
  return (rotate, gesture) => {
    const key = { frame: frame.peek(), rotate: rotate as [number, number, number] };
    state.newest = rotate;
    state.turn = state.turn.then(() => {
      if (state.newest !== rotate) return undefined;
      const { keys, path } = ownKeys();
      const all = [...keys.filter((each) => each.frame !== key.frame), key].sort((a, b) => a.frame - b.frame);
      return edit(
        "Key a joint",
        [path ? set([...path, "keys"], all) : newEdit({ joints: [{ joint: joint.peek(), add: true, keys: all }] })],
        gesture,
      );
    });
    return state.turn;
  };
}

export function JointKeys(): JSX.Element {
  const [{ keys, path, whole }, setKey] = [ownKeys(), useKeying()];
  const here = keys.findIndex((key) => key.frame === frame.value);
  const angles = AXES.map((_, axis) =>
    keys.length > 0
      ? Math.round(
          smoothAt(
            keys.map((key) => [key.frame, key.rotate[axis]]),
            frame.value,
          ),
        )
      : 0,
  );
  const removeKey = () =>
    path && whole && edit("Remove a key", [remove(keys.length > 1 ? [...path, "keys", here] : whole)]);
  return (
    <>
      <Select label="Joint" value={joint.value} options={JOINTS} onChange={(to) => (joint.value = to)} />
      {AXES.map((label, axis) => (
        <Slider
          key={label}
          label={label}
          value={angles[axis]}
          min={-180}
          max={180}
          step={1}
          unit="°"
          onChange={(to, gesture) => setKey(angles.with(axis, to), gesture)}
        />
      ))}
      {keys.length > 0 && (
        <div class="chips">
          {keys.map((key, i) => (
            <Button
              key={key.frame}
              label={`${key.frame}`}
              hint="Go to this key"
              pressed={i === here}
              onClick={() => shotView.goTo(key.frame)}
            />
          ))}
        </div>
      )}
      <Buttons>
        <Button label="Set key" hint="At this frame. Moving a slider does so too" onClick={() => setKey(angles)} />
        <Button label="Remove key" disabled={here < 0} onClick={removeKey} />
      </Buttons>
    </>
  );
}
