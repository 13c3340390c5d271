// Brings a camera's file into the shot's time, units and axes.
import { Matrix4, Quaternion, Vector3 } from "three";
import { InputError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { DEGREE, upTo } from "../../core/math/scalar.ts";
import type { Clock } from "../../core/time.ts";
import { timebaseOf } from "../../core/timecode.ts";
import type { CameraFile, CameraSample } from "../../formats/cameras/camera-file.ts";
import type { CameraSpec } from "../../shot/schema/camera.ts";

export interface TrackRow extends Omit<CameraSample, "matrix"> {
  /** The shot's. */
  readonly frame: number;
  readonly position: readonly number[];
  readonly turn: readonly number[];
}

export interface Track extends Pick<CameraFile, "sensorMillimetres" | "fit" | "aspect"> {
  readonly rows: readonly TrackRow[];
}

const METRES_IN = { m: 1, dm: 0.1, cm: 0.01, mm: 0.001, in: 0.0254, ft: 0.3048 };
/** A track that starts below this frame and ends before an origin above it counts from its own start, not as the shot does. */
const LOW_FRAME = 500;
const KEY_TOLERANCE_FRAMES = 0.01;
/** What single precision does to a key's time. */
const ROUNDING_FRAMES = 3e-4;

const snapped = (frame: number): number =>
  Math.abs(frame - Math.round(frame)) < KEY_TOLERANCE_FRAMES ? Math.round(frame) : frame;

/** A track made at 24 for a shot at 23.976, or the reverse, is meant frame for frame. */
function rateOf({ times, clock }: CameraFile, { fps }: Clock): number {
  if (clock === "frames") return 1;
  const rates = [fps[0] / fps[1], timebaseOf(fps), timebaseOf(fps) / 1.001];
  const strayFrames = (rate: number): number =>
    times.reduce((worst, time) => Math.max(worst, Math.abs(time * rate - Math.round(time * rate))), ROUNDING_FRAMES);
  const [best] = rates.toSorted((a, b) => strayFrames(a) - strayFrames(b));
  return strayFrames(best) < KEY_TOLERANCE_FRAMES ? best : rates[0];
}

/** The frames to add to a file's own. One that counts from about 1, and ends before the origin, starts there. */
export const offsetToOrigin = (first: number, last: number, { origin }: Clock): number =>
  first < LOW_FRAME && origin > Math.max(last, LOW_FRAME) ? origin - first : 0;

export function trackOf(source: CameraFile, file: string, spec: CameraSpec, clock: Clock): Track {
  const rate = rateOf(source, clock);
  const keys = source.times.map((time) => (source.clock === "frames" ? time : snapped(time * rate)));
  const [first = 0, last = 0] = [keys[0], keys.at(-1)];
  if (!(last - first < LIMITS.frames))
    throw new InputError({ file }, `Its camera has more than the limit of ${LIMITS.frames} frames.`, "Export fewer.");
  const offset = spec.offset ?? offsetToOrigin(first, last, clock);
  const inner = upTo(Math.max(0, Math.ceil(last + offset) - Math.floor(first + offset) - 1));
  const frames =
    source.clock === "frames"
      ? keys
      : [...new Set([first, ...inner.map((step) => Math.floor(first + offset) + 1 + step - offset), last])];

  const metres = (typeof spec.units === "string" ? METRES_IN[spec.units] : spec.units) ?? source.metresPerUnit ?? 1;
  const upright = new Matrix4().makeRotationX((spec.up ?? source.up) === "z" ? -90 * DEGREE : 0);
  let before = new Quaternion();
  const rows = frames.map((frame): TrackRow => {
    const { matrix, focus, ...lens } = source.sampleAt(frame / rate);
    const world = upright.clone().multiply(matrix);
    const position = new Vector3().setFromMatrixPosition(world).multiplyScalar(metres);
    // A parent's scale, even or not, moves a camera and does not distort its picture.
    const [up, back] = [1, 2].map((column) => new Vector3().setFromMatrixColumn(world, column));
    const lensNumber = lens.focalMillimetres ?? lens.verticalRadians ?? 1;
    if (!Number.isFinite(position.length() + lensNumber) || !(lensNumber > 0 && up.clone().cross(back).length() > 0))
      throw new InputError({ file }, `Its camera has no place, aim or lens at its frame ${frame}.`, "Mend its keys.");
    if (position.toArray().some((value) => Math.abs(value) > LIMITS.metresFromCentre))
      throw new InputError(
        { file },
        `Its camera is more than the limit of ${LIMITS.metresFromCentre} m from the centre at its frame ${frame}.`,
        "Set `units` if they are not metres.",
      );
    const turn = new Quaternion().setFromRotationMatrix(new Matrix4().lookAt(back, new Vector3(), up));
    before = turn.dot(before) < 0 ? new Quaternion(-turn.x, -turn.y, -turn.z, -turn.w) : turn;
    return {
      ...lens,
      frame: frame + offset,
      position: position.toArray(),
      turn: before.toArray(),
      focus: focus && focus > 0 ? focus * metres : undefined,
    };
  });
  const { sensorMillimetres, fit, aspect } = source;
  if (sensorMillimetres?.some((side) => !(side > 0)))
    throw new InputError({ file }, "Its camera's sensor has no size.", "Give it a film back, and export it again.");
  return { rows, sensorMillimetres, fit, aspect };
}
