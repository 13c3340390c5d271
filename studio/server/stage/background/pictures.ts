// Plans a viewport's pictures with the renderer's own planner, for a painter in the app to draw.
import { upTo } from "../../../../src/core/math/scalar.ts";
import { pack } from "../../../../src/core/storage/pack.ts";
import { assetAt, nothingTold, requestFor, type Told } from "../../../../src/render/browser/requests.ts";
import type { Camera } from "../../../../src/scene/camera/camera.ts";
import type { Planned } from "../messages.ts";
import type { PictureOrder } from "../orders.ts";
import type { Take } from "./rehearsal.ts";

const SENSOR_MILLIMETRES = 36;
/** Each open page has one for each of its viewports. */
const MOST_PAINTERS = 8;

function pinhole({ size, position, turn, focalPixels, centre }: PictureOrder): Camera {
  const held = (value: number) => [[0, value] as const];
  const millimetres = (pixels: number) => held((pixels * SENSOR_MILLIMETRES) / size[0]);
  return {
    size,
    margin: [0, 0],
    sensorMillimetres: SENSOR_MILLIMETRES,
    pixelAspect: 1,
    shutterSeconds: 0,
    ease: false,
    position: position.map(held),
    aim: { turn: turn.map(held) },
    focalMillimetres: millimetres(focalPixels),
    shiftMillimetres: [size[0] / 2 - centre[0], centre[1] - size[1] / 2].map(millimetres),
  };
}

export class Pictures {
  /** By painter, the one that asked longest ago first. */
  private readonly told = new Map<string, Told>();

  /** A packed `Planned`. */
  async plan({ planner: shot, number, revision }: Take, painter: string, order: PictureOrder): Promise<Uint8Array> {
    const { size, level, transparent, look = shot.staging.look } = order;
    const planner = shot.restaged({
      ...shot.staging,
      camera: pinhole(order),
      resolution: size,
      look,
      proxy: level === "boxes",
      level: level === "boxes" ? undefined : level,
      output: { format: "png", transparent, colorSpace: "rec709", channels: [] },
    });
    const known = this.told.get(painter);
    const told = known ?? nothingTold();
    this.told.delete(painter);
    this.told.set(painter, told);
    if (this.told.size > MOST_PAINTERS) this.told.delete([...this.told.keys()][0]);
    const { request } = requestFor(told, planner, await planner.plan(order.frame), upTo(planner.grid.count));
    return pack({
      request: { ...request, forget: request.forget || !known },
      take: number,
      revision,
    } satisfies Planned);
  }

  async asset(painter: string, path: string): Promise<Uint8Array | undefined> {
    const told = this.told.get(painter);
    return told && !/\.\.|\\/.test(path) ? assetAt(told, path) : undefined;
  }
}
