import type { JSX } from "preact";
import type { Patch } from "../../protocol.ts";
import { Button, NumberInput } from "../shell/controls/index.ts";
import { edit, frame, set, shot } from "../shell/document.ts";
import { notify } from "../shell/notices.ts";
import { rounded } from "../stage/terrain.ts";
import { shotView } from "../stage/view.ts";

/** Puts the shot's camera where the view is. One with keys, or that is asked to have them, gets a key at this frame. */
export async function frameCamera(keyed = shot.value.camera.keys !== undefined): Promise<void> {
  const [{ camera }, lens, { target, focalMillimetres }] = [shot.value, shotView.lens.peek(), shotView.orbit.peek()];
  if (camera.file !== undefined)
    return notify(`The camera comes from ${camera.file}, so it cannot be moved here.`, true);
  if (!lens) return;
  const pose = {
    position: lens.position.map(rounded),
    target: target.map(rounded),
    focalLength: rounded(focalMillimetres),
  };
  const keys = camera.keys ?? [];
  const [key, at] = [{ frame: frame.peek(), ...pose }, keys.findIndex((each) => each.frame === frame.peek())];
  const { position, target: aim, focalLength } = camera;
  const opening =
    keys.length === 0 && key.frame !== shot.value.origin
      ? [{ frame: shot.value.origin, position, target: aim, focalLength }]
      : [];
  const patches: Patch[] =
    keyed && at < 0
      ? [
          set(
            ["camera", "keys"],
            [...keys, ...opening, key].sort((a, b) => a.frame - b.frame),
          ),
        ]
      : Object.entries(pose).map(([name, value]) => set(["camera", ...(keyed ? ["keys", at] : []), name], value));
  if (!(await edit(keyed ? "Key the camera" : "Frame the camera", patches))) return;
  shotView.mode.value = "camera";
  if (keyed) notify(`The camera has a key at ${key.frame}.`);
}

/** The lens, and the buttons that hand the view to the shot's camera. */
export function Framing(): JSX.Element {
  const [{ file, keys }, isCamera] = [shot.value.camera, shotView.mode.value === "camera"];
  const setLens = (focalMillimetres: number) =>
    isCamera && file === undefined && !keys
      ? edit("Change the lens", [set(["camera", "focalLength"], focalMillimetres)])
      : shotView.steer({ focalMillimetres });
  return (
    <>
      {shotView.mode.value !== "top" && (
        <NumberInput
          label="Focal length"
          value={Math.round(shotView.orbit.value.focalMillimetres * 10) / 10}
          min={4}
          max={3000}
          unit="mm"
          onChange={setLens}
        />
      )}
      {!isCamera && file === undefined && !keys && (
        <Button label="Set camera" hint="Put the shot's camera here" keys="C" onClick={frameCamera} />
      )}
      {!isCamera && file === undefined && (
        <Button
          label="Key camera"
          hint="Have the shot's camera be here at this frame"
          onClick={() => frameCamera(true)}
        />
      )}
    </>
  );
}
