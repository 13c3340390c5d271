import { Matrix4, Quaternion, Vector3 } from "three";
import { type Clock, secondsAt } from "../../core/time.ts";
import { type Camera, type CameraView, cameraAt } from "../../scene/camera/camera.ts";
import { prim, quaternion, rounded, sampled, tuple } from "./usda.ts";

/** USD measures lens and sensor in tenths of the scene's unit. */
const UNITS_A_MILLIMETRE = 0.01;

const lensUnits = (millimetres: number): number => rounded(millimetres * UNITS_A_MILLIMETRE, 9);

function turnsOf(views: readonly CameraView[]): number[][] {
  let before = new Quaternion();
  return views.map(({ right, up, forward }) => {
    const axes = new Matrix4().makeBasis(new Vector3(...right), new Vector3(...up), new Vector3(...forward).negate());
    const turn = new Quaternion().setFromRotationMatrix(axes);
    before = turn.dot(before) < 0 ? turn.set(-turn.x, -turn.y, -turn.z, -turn.w) : turn;
    return before.toArray();
  });
}

export function cameraPrim(camera: Camera, clock: Clock, frames: readonly number[]): string {
  const { sensorMillimetres, size, pixelAspect, shutterSeconds } = camera;
  const views = frames.map((frame) => cameraAt(camera, secondsAt(clock, frame)));
  const turns = turnsOf(views);
  const keyed = (declaration: string, pick: (view: CameraView) => string | number): string =>
    sampled(declaration, frames, (key) => pick(views[key]));
  const halfShutter = rounded((shutterSeconds * clock.fps[0]) / clock.fps[1] / 2, 6);
  return prim(
    "Camera",
    "camera",
    [],
    keyed("double3 xformOp:translate", ({ position }) => tuple(position, 6)),
    sampled("quatd xformOp:orient", frames, (key) => quaternion(turns[key], 0, 10)),
    'uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:orient"]',
    keyed("float focalLength", ({ focalMillimetres }) => lensUnits(focalMillimetres)),
    `float horizontalAperture = ${lensUnits(sensorMillimetres)}`,
    `float verticalAperture = ${lensUnits((sensorMillimetres * size[1]) / size[0] / pixelAspect)}`,
    keyed("float horizontalApertureOffset", ({ shiftMillimetres }) => lensUnits(shiftMillimetres[0])),
    keyed("float verticalApertureOffset", ({ shiftMillimetres }) => lensUnits(shiftMillimetres[1])),
    keyed("float fStop", ({ fStop = 0 }) => rounded(fStop, 4)),
    keyed("float focusDistance", ({ focusMetres }) => rounded(focusMetres, 4)),
    "float2 clippingRange = (0.1, 100000)",
    `double shutter:open = ${-halfShutter}`,
    `double shutter:close = ${halfShutter}`,
  );
}

export function renderSettingsPrim({ size, pixelAspect }: Camera, cameraPath: string): string {
  const settings = [`rel camera = <${cameraPath}>`, `uniform int2 resolution = ${tuple(size)}`];
  return prim("RenderSettings", "settings", [], ...settings, `uniform float pixelAspectRatio = ${pixelAspect}`);
}
