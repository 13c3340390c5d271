// From a vehicle's surfaces, built-in or a user's, to its anatomy and detail levels.
import { Vector3 } from "three";
import { InputError } from "../../core/errors.ts";
import { upTo } from "../../core/math/scalar.ts";
import { memo } from "../../core/memo.ts";
import { suggest } from "../../core/suggest.ts";
import type { SourceMaterial, SourceModel, SourceSurface } from "../../formats/models/model.ts";
import { measureReaches } from "../../rig/reaches.ts";
import { vehicleAnatomy } from "../../rig/vehicle.ts";
import type { Skin } from "../imported/bake/body/skin-weights.ts";
import { facetsOf } from "../imported/bake/look/facets.ts";
import { layoutOf } from "../imported/bake/look/sheets.ts";
import { type BakedModel, levelsOf } from "../imported/bake/model.ts";
import { doubtsAboutSurfaces, type Soup, shown, soupOf } from "../imported/bake/soup.ts";
import type { ModelFile, VehicleOptions } from "../imported/casting.ts";
import { modelVehicle, PAINT } from "./coachwork.ts";
import { DESIGNS, type DesignName } from "./designs.ts";
import { PAINTED, VEHICLE_COARSENESS } from "./kinds.ts";
import { boxOf, park } from "./park.ts";
import { findWheels } from "./wheels.ts";

/** Far levels keep the edges between this many materials sharp. They number them from 2, and have room up to 15. */
const SHARP_MATERIALS = 14;

function skinOf(jointOf: Uint8Array): Skin {
  const first = (value: (vertex: number) => number): Uint8Array =>
    Uint8Array.from({ length: 4 * jointOf.length }, (_, at) => (at % 4 === 0 ? value(at / 4) : 0));
  return { joints: first((vertex) => jointOf[vertex]), weights: first(() => 255) };
}

/** The soup must be parked. The last byte of each colour is `PAINTED` on the materials that `dye` names. */
async function bakeSoup(soup: Soup, dye: readonly string[], file: string, doubts: string[]): Promise<BakedModel> {
  const { wheels, jointOf } = findWheels(soup);
  if (wheels.length === 0)
    doubts.push("No wheels were found, so none turn. A wheel is round, stands on the ground, and is not welded on.");
  const { x, y, z } = boxOf(soup).getSize(new Vector3());
  const anatomy = vehicleAnatomy(z, x, y, wheels);
  const layout = layoutOf(soup);
  const dyes = soup.materials.map(({ name }, material) =>
    dye.includes(name) ? PAINTED : PAINTED + 1 + (material % SHARP_MATERIALS),
  );
  const dyeOf = Uint8Array.from(
    upTo(soup.indices.length / 3),
    (facet) => dyes[soup.materialOf[soup.indices[facet * 3]]],
  );
  const source = { soup, skin: skinOf(jointOf), layout, facets: await facetsOf(soup, file), dyeOf };
  const levels = levelsOf(source, VEHICLE_COARSENESS).map(({ origins, ...level }) => {
    // A textured level names no dyes, but paint tints a texture too.
    if (level.pieces.some(({ sheet }) => sheet !== undefined))
      for (const [vertex, origin] of origins.entries()) level.colours[4 * vertex + 3] = dyes[soup.materialOf[origin]];
    return level;
  });
  return {
    model: {
      anatomy: { ...anatomy, reaches: measureReaches(anatomy, levels).map((reach) => reach && reach + 0.01) },
      recognisedBy: "shape",
      joints: {},
      doubts,
      levels,
      palette: { swatches: [] },
      looks: 1,
      dyedSheets: layout.sheets.map(() => false),
    },
    sheets: layout.sheets.map((sheet) => ({ ...sheet, regions: new Uint8Array() })),
  };
}

export async function bakeDesign(name: DesignName): Promise<BakedModel> {
  return bakeSoup(await soupOf(modelVehicle(DESIGNS[name]), name), [PAINT], name, []);
}

const DARK_GLASS = { colour: [0.007, 0.01, 0.014, 1], roughness: 0.12, metal: 0, cutoff: undefined };

/** Nobody sits in a vehicle, so its windows are made dark. The glass over a lamp is left clear. */
function tintWindows(surfaces: readonly SourceSurface[]): SourceSurface[] {
  const tinted = memo(
    (material: SourceMaterial): SourceMaterial => ({ ...material, ...DARK_GLASS, opacityMap: undefined }),
  );
  return surfaces.map((surface) => {
    const { name, blends, colour, transmission } = surface.material;
    const isWindow = (transmission > 0 || (blends && colour[3] < 1)) && !/light|lamp|lens/i.test(name + surface.name);
    return isWindow ? { ...surface, material: tinted(surface.material), doubts: [] } : surface;
  });
}

export async function bakeVehicle(whole: SourceModel, source: ModelFile, options: VehicleOptions): Promise<BakedModel> {
  const file = source.asset.name;
  const { hide = [] } = source;
  const model = { ...whole, surfaces: tintWindows(whole.surfaces) };
  const doubts = doubtsAboutSurfaces(model, hide);
  const soup = await soupOf(shown(model, hide, file), file);
  const materials = soup.materials.map(({ name }) => name);
  for (const name of options.dye)
    if (!materials.includes(name))
      throw new InputError({ file }, `It has no material called "${name}" to dye.`, suggest(name, materials));
  if (Math.min(...boxOf(soup).getSize(new Vector3())) <= 0)
    throw new InputError({ file }, "It is flat, and a vehicle needs a length, a width and a height.", "Use a solid.");
  park(soup, model.space, options, doubts);
  return bakeSoup(soup, options.dye, file, doubts);
}
