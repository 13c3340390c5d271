import type { Casting } from "../../src/archive/casting.ts";
import type { Staging } from "../../src/render/staging.ts";
import type { LoadedShot } from "../../src/shot/load.ts";
import type { Inputs } from "./inputs.ts";

/** The part of a job that the renderer reads, checked. */
export async function stagingOf(
  { shot }: LoadedShot,
  { clips, set }: Inputs,
  casting: Casting,
  asked: Pick<Staging, "resolution" | "quality" | "camera" | "output" | "proxy">,
): Promise<Staging> {
  const { origin, fps, look } = shot;
  return { ...casting, ...asked, origin, fps, look, clips, set };
}
