// From a rigged model's file to all that is kept of it.

import { InputError } from "../../../core/errors.ts";
import { clamp, upTo } from "../../../core/math/scalar.ts";
import type { SourceModel } from "../../../formats/models/model.ts";
import { flatOf } from "../../../rig/flat.ts";
import { SIDES } from "../../../rig/humanoid.ts";
import { measureReaches } from "../../../rig/reaches.ts";
import type { Fail } from "../../../rig/recognition/choose-limbs.ts";
import { jointNames } from "../../../rig/recognition/recognise.ts";
import { lineage, restPose } from "../../../rig/source.ts";
import { FIRST_PLAIN_LEVEL, LEVEL_ERRORS_METRES } from "../../detail-levels.ts";
import type { ModelFile } from "../casting.ts";
import { DYE } from "../dyeing.ts";
import type { ImportedModel, ModelSkeleton } from "../model-types.ts";
import { driversOf } from "./body/drivers.ts";
import { findRig } from "./body/find-rig.ts";
import { relaxFingers } from "./body/fingers.ts";
import { clearHems } from "./body/hems.ts";
import { loadOf } from "./body/loads.ts";
import { hostsOf, measure } from "./body/measure.ts";
import { withMissingJoints } from "./body/missing-joints.ts";
import { doubtAddedJoints, doubtRig } from "./body/rig-doubts.ts";
import { packWeights, skinOf } from "./body/skin-weights.ts";
import { stand } from "./body/stand.ts";
import { farLevels } from "./far-levels.ts";
import { facetsOf } from "./look/facets.ts";
import { dyesOf } from "./look/palette.ts";
import { layoutOf, type Sheet } from "./look/sheets.ts";
import { regionMap } from "./look/texture.ts";
import { type BakedLevel, type LevelSource, nearLevel } from "./near-levels.ts";
import { doubtsAboutSurfaces, type Soup, shown, soupOf } from "./soup.ts";

export interface BakedModel {
  readonly model: ImportedModel;
  /** A vehicle has none. */
  readonly skeleton?: ModelSkeleton;
  /** Each with where on the body its texels lie. */
  readonly sheets: readonly (Sheet & { readonly regions: Uint8Array })[];
}

/** Three in each limb, and the hips. */
const FEWEST_JOINTS = 13;
/** The page holds 256 textures at once, at 5 MB each. One model's colourings may take this many. */
const MAX_DYED_TEXTURES = 24;
const MAX_LOOKS = 12;
const LOOKS_WITHOUT_TEXTURES = 2 ** 20;

/** `coarseness` is a factor on every level's error. */
export function levelsOf(source: LevelSource, coarseness = 1): BakedLevel[] {
  const errors = LEVEL_ERRORS_METRES.map((metres) => metres * coarseness);
  return [
    ...errors.slice(0, FIRST_PLAIN_LEVEL).map((error) => nearLevel(source, error)),
    ...farLevels(source, errors.slice(FIRST_PLAIN_LEVEL)),
  ];
}

function ownWeights(soup: Soup, origins: Uint32Array): ModelSkeleton["levels"][number] {
  const joints = new Uint16Array(origins.length * 4);
  const weights = new Uint8Array(origins.length * 4);
  for (const [vertex, origin] of origins.entries())
    packWeights(
      joints,
      weights,
      vertex,
      upTo(4).map((k) => [soup.joints[origin * 4 + k], soup.weights[origin * 4 + k]]),
    );
  return { joints, weights };
}

export async function bakeModel(whole: SourceModel, options: ModelFile): Promise<BakedModel> {
  const file = options.asset.name;
  const doubts = doubtsAboutSurfaces(whole, options.hide ?? []);
  const fail: Fail = (problem, remedy) => new InputError({ file }, problem, remedy);
  const { joints: given = {}, hide = [] } = options;
  const { model: completed, added } = withMissingJoints({ ...whole, surfaces: shown(whole, hide, file) }, given);
  if (completed.skeleton.names.length < FEWEST_JOINTS)
    throw fail("It has no skeleton that a person could have.", "Rig it, and export it with its armature and skin.");
  const { model: source, rig } = findRig(completed, given, fail);
  const { skeleton, surfaces: visible } = source;
  const onBody = skeleton.parents.map((_, joint) => lineage(skeleton, joint).some((each) => rig.joints.includes(each)));
  const loose = visible.filter(({ skinned, joints, weights }) => !skinned && !(weights[0] > 0 && onBody[joints[0]]));
  if (loose.length === visible.length && loose.length > 0)
    throw fail("None of its meshes is bound to its skeleton.", "Skin it, and export it with its weights.");
  if (loose.length > 0)
    doubts.push(`The mesh "${loose[0].name}" is on no joint, and is left out. Name it under \`hide\` to settle it.`);
  const soup = await soupOf(
    visible.filter((surface) => !loose.includes(surface)),
    file,
  );
  const { positions } = restPose(skeleton);
  const drivers = driversOf(skeleton, rig, positions);
  const { pose, height } = stand(source, rig, soup, skinOf(soup, drivers, rig, positions), doubts, fail);
  clearHems(soup, { rig, drivers, places: pose.positions, height });
  const skin = skinOf(soup, drivers, rig, pose.positions);
  doubts.push(...doubtAddedJoints(added), ...doubtRig(rig, skeleton, pose.positions, skin, given));
  const anatomy = measure(rig, pose.positions, soup, skin, height);
  relaxFingers(skeleton, rig, pose, anatomy, soup);

  const layout = layoutOf(soup);
  const facets = await facetsOf(soup, file);
  const { palette, dyeOf, regionsOf } = dyesOf(soup, skin, facets);
  const levels = levelsOf({ soup, skin, layout, facets, dyeOf });
  const onSheets = layout.sheets.map((_, sheet) =>
    upTo(dyeOf.length).filter((facet) => layout.sheetOf[soup.materialOf[soup.indices[facet * 3]]] === sheet),
  );
  const dyedSheets = onSheets.map((own) => own.some((facet) => dyeOf[facet] !== DYE.kept));
  const dyed = dyedSheets.filter(Boolean).length;
  const uvsOf = (facet: number): number[] =>
    [...soup.indices.subarray(facet * 3, facet * 3 + 3)].flatMap((vertex) => [
      ...layout.uvs.subarray(vertex * 2, vertex * 2 + 2),
    ]);
  // The margin is for rounding, and for legs that are not quite alike.
  const reaches = measureReaches(anatomy, levels).map((reach) => reach && reach + 0.005 * height);
  const carries = SIDES.map(
    ({ upperArm, hand }) => reaches[hand] > 0.9 * (anatomy.bindPositions[upperArm * 3 + 1] - anatomy.arm),
  );
  const loads = SIDES.map(({ hand }, side) => (carries[side] ? loadOf(hand, anatomy, soup, skin) : new Float64Array()));
  return {
    model: {
      anatomy: { ...anatomy, reaches, carries, loads },
      recognisedBy: rig.by,
      joints: jointNames(rig, skeleton),
      doubts,
      levels: levels.map(({ origins: _, ...level }) => level),
      palette,
      looks: dyed > 0 ? clamp(Math.floor(MAX_DYED_TEXTURES / dyed), 3, MAX_LOOKS) : LOOKS_WITHOUT_TEXTURES,
      dyedSheets,
    },
    skeleton: {
      names: skeleton.names,
      parents: skeleton.parents,
      positions: flatOf(pose.positions),
      rotations: flatOf(pose.rotations),
      drivers,
      hosts: hostsOf(rig),
      levels: levels.map(({ origins }) => ownWeights(soup, origins)),
    },
    sheets: layout.sheets.map((sheet, i) => ({
      ...sheet,
      regions: regionMap(onSheets[i].map((facet) => ({ corners: uvsOf(facet), regions: regionsOf[facet] }))),
    })),
  };
}
