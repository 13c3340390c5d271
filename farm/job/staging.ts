import type { Casting } from "../../src/archive/casting.ts";
import { InputError } from "../../src/core/errors.ts";
import { LIMITS } from "../../src/core/limits.ts";
import { suggest } from "../../src/core/suggest.ts";
import type { Staging } from "../../src/render/staging.ts";
import { loadEnvironment } from "../../src/scene/look/environment.ts";
import { mapCountOf } from "../../src/scene/look/lighting.ts";
import { loadScenery } from "../../src/scene/scenery/scenery.ts";
import { loadSetMesh } from "../../src/scene/set-mesh.ts";
import type { KeyPath } from "../../src/shot/explain.ts";
import type { LoadedShot } from "../../src/shot/load.ts";
import { environmentOf } from "../../src/shot/schema/look.ts";
import { listOf } from "../../src/shot/schema/values.ts";
import { readYaml } from "../../src/shot/yaml-file.ts";
import { type Inputs, readAssetFile } from "./inputs/inputs.ts";
import { stagedWrinkles } from "./inputs/wrinkles.ts";

/** Checks what the schema cannot, and reads the look's pictures. A look in a file of its own names files from there. */
async function checkedLook({
  shot: { look, crowds },
  lookFile,
  placeOf,
  fileNamed,
}: LoadedShot): Promise<Pick<Staging, "environment" | "wrinklesKey" | "images">> {
  const own = lookFile === undefined ? undefined : await readYaml(lookFile);
  const place = (...path: KeyPath) => (own ? own.placeOf(path) : placeOf(["look", ...path]));
  for (const [i, { position, target }] of look.lights.entries())
    if (target?.every((value, axis) => value === position[axis]))
      throw new InputError(
        place("lights", i, "target"),
        "The light's target is its own position.",
        "Move one of them.",
      );
  // A look in a file of its own serves many shots, so it may name crowds that this one lacks.
  for (const [i, { crowd }] of own ? [] : look.materials.entries())
    for (const name of listOf(crowd))
      if (!Object.hasOwn(crowds, name))
        throw new InputError(
          place("materials", i, "crowd"),
          `No crowd is called "${name}".`,
          suggest(name, Object.keys(crowds)),
        );
  const maps = look.lights.reduce((sum, light) => sum + mapCountOf(light), 0);
  if (maps > LIMITS.lampMaps)
    throw new InputError(
      place("lights"),
      `The lights need ${maps} shadow maps, and ${LIMITS.lampMaps} is the most: a spot takes one, and a point light six.`,
      "Give some of them a `target`, or `shadows: false`.",
    );
  const read = (name: string, ...path: KeyPath) => readAssetFile(fileNamed(name, lookFile), place(...path));
  const [wrinkles, environment] = [await stagedWrinkles(look, read), environmentOf(look)];
  if (!environment) return wrinkles;
  const asset = await read(environment.file, "environment");
  await loadEnvironment(asset, environment.sun);
  return { ...wrinkles, environment: asset };
}

/** The part of a job that the renderer reads, checked. */
export async function stagingOf(
  loaded: LoadedShot,
  { clips, set }: Inputs,
  casting: Casting,
  asked: Pick<Staging, "resolution" | "quality" | "camera" | "output" | "proxy">,
): Promise<Staging> {
  const { origin, fps, look } = loaded.shot;
  for (const { asset } of set) await loadScenery(asset, await loadSetMesh(asset));
  const { images, ...pictures } = await checkedLook(loaded);
  return { ...casting, ...asked, ...pictures, images: { ...casting.images, ...images }, origin, fps, look, clips, set };
}
