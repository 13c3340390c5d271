// What a shot says of its vehicles: their keys, and the sizes that steering reads.
import type { VehicleSize } from "../../character/casting/physique.ts";
import type { CastModel, ModelFile } from "../../character/imported/casting.ts";
import type { ModelSummary } from "../../character/imported/model-types.ts";
import { assetsToMeasure } from "../../character/person.ts";
import { nominalHeight } from "../../character/sources/vehicle.ts";
import { loadAssets } from "../../character/store.ts";
import { isBuiltInVehicle, VEHICLE_KINDS } from "../../character/vehicles/kinds.ts";
import { suggest } from "../../core/suggest.ts";
import type { Chassis } from "../../rig/anatomy.ts";
import type { Refuse } from "../../shot/checks/checker.ts";
import { type CharacterSpec, vehicleKeys } from "../../shot/schema/characters.ts";
import { weightsOf } from "../../shot/schema/values.ts";

const FILE_KEYS = ["hide", "nodes", "variants", "dye", "front"] as const;

/** Checks how a character's keys for a vehicle go together. */
export function checkVehicleKeys(spec: CharacterSpec, refuse: Refuse): void {
  const given = Object.keys(spec) as (keyof CharacterSpec)[];
  const { vehicle, color, dye } = spec;
  if (vehicle === undefined) {
    const stray = given.find((key) => key in vehicleKeys);
    if (stray) refuse([stray], `\`${stray}\` is for a vehicle.`, "Add `vehicle`, or remove it.");
    return;
  }
  if (!isBuiltInVehicle(vehicle) && !vehicle.includes("."))
    refuse(
      ["vehicle"],
      `No built-in vehicle is called "${vehicle}".`,
      `${suggest(vehicle, Object.keys(VEHICLE_KINDS))} A model of your own needs its file's ending.`,
    );
  for (const key of given) {
    const isForFiles = FILE_KEYS.some((each) => each === key);
    if (isForFiles && isBuiltInVehicle(vehicle))
      refuse([key], `\`${key}\` is for a model of your own.`, "Remove it, or give `vehicle` a file.");
    else if (!isForFiles && key !== "seed" && !(key in vehicleKeys))
      refuse([key], `A vehicle has no \`${key}\`.`, key === "height" ? "Size it by `length`." : "Remove it.");
  }
  if (color === undefined) return;
  if (!isBuiltInVehicle(vehicle) && dye === undefined)
    refuse(["color"], "None of this model's materials takes the colour.", "Name its paint under `dye`.");
  if (!Object.values(weightsOf(color)).some((weight) => weight > 0))
    refuse(["color"], "No colour here has a weight above 0.", "Give one a weight.");
}

const centimetres = (metres: number): number => Math.ceil(metres * 100) / 100;

/** Measures the box that holds every design of a built-in kind, or a user's model. */
export async function measureVehicle(
  hash: string,
  own: Readonly<Record<string, ModelFile>>,
  statedLength: number | undefined,
): Promise<CastModel & { readonly doubts: readonly string[] }> {
  const paths = assetsToMeasure({ type: `vehicle:${hash}` });
  const summaries = paths.map<ModelSummary>(await loadAssets(paths, { images: {}, own }));
  const most = (side: keyof Omit<Chassis, "wheelRadii">): number =>
    Math.max(...summaries.map(({ anatomy }) => (anatomy.chassis as Chassis)[side]));
  const scale = (statedLength ?? most("length")) / most("length");
  const height = Math.round(1000 * scale * nominalHeight(summaries[0].anatomy)) / 1000;
  const vehicle: VehicleSize = {
    length: centimetres(scale * most("length")),
    width: centimetres(scale * most("width")),
    height,
  };
  return { hash, height, vehicle, doubts: summaries.flatMap(({ doubts }) => doubts) };
}
