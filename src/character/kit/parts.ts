import { DoubleSide, Ray, Vector3 } from "three";
import { mean, percentile, upTo } from "../../core/math/scalar.ts";
import { once } from "../../core/memo.ts";
import { BODY_POINTS, bonePoints, meanOfPoints } from "../data/base-mesh.ts";
import { type Dye, FIRST_PLAIN_LEVEL, LEVEL_ERRORS_METRES, type Part } from "../person/kit-types.ts";
import { HAIR, OUTFITS } from "../traits/catalogue.ts";
import { type Garment, outfitGarment, shoeGarment } from "./garments.ts";
import { depthUnder, sunk, treeOf } from "./layering.ts";
import { bakeLevel, LAST_LEVEL_WITH_EYES, type LevelPlan } from "./levels.ts";
import { opennessOf } from "./occlusion.ts";
import { averageBody, fittedFile, fittedSurface, keepTriangles, type Surface, skinSurface } from "./surface.ts";
import { texelAt } from "./texels.ts";
import { bakeTexture } from "./textures.ts";

const NEUTRAL = [128, 128, 128];
const LIFTS: Partial<Record<Dye, number>> = { top: 0.15, hair: 0.3 };
const liftOf = (dye: Dye): number => LIFTS[dye] ?? 0;

function planOf(surface: Surface, dye: Dye, shade: readonly number[] = NEUTRAL): LevelPlan {
  return { surface, dyeOf: () => dye, shadeOf: (_, plain) => (plain ? shade : NEUTRAL), liftOf };
}

async function levelsOf(planAt: (level: number) => LevelPlan): Promise<Part> {
  return { levels: await Promise.all(LEVEL_ERRORS_METRES.map((_, level) => bakeLevel(planAt(level), level))) };
}

/** One channel of a texture at the corners and centre of a triangle. */
function samplesOf({ triangles, uvs }: Surface, texture: Uint8Array, triangle: number, channel: number): number[] {
  const corners = upTo(3).map((k) => uvs.subarray(triangles.uvs[triangle * 3 + k] * 2));
  const centre = [0, 1].map((axis) => mean(corners.map((uv) => uv[axis])));
  const places = [centre, ...corners.map((uv) => [0, 1].map((axis) => (uv[axis] * 2 + centre[axis]) / 3))];
  return places.map(([u, v]) => texture[texelAt(u, v) * 4 + channel]);
}

async function garmentPart({ surface, dyes }: Garment, textureName: string): Promise<Part> {
  const texture = await bakeTexture(textureName);
  // A coarse vertex stands for a large patch, so it takes its dye's usual shade and not that of the crease it lies in.
  const shades = new Map(
    [...new Set(dyes)].map((dye) => [
      dye,
      percentile(
        dyes.flatMap((own, t) => (own === dye ? samplesOf(surface, texture, t, 0) : [])),
        0.6,
      ),
    ]),
  );
  const dyeOfPoint = new Map(surface.triangles.points.map((point, corner) => [point, dyes[Math.floor(corner / 3)]]));
  const shadeOf = (point: number, plain: boolean): number[] =>
    plain ? Array(3).fill(shades.get(dyeOfPoint.get(point) as Dye)) : NEUTRAL;
  return levelsOf(() => ({ surface, dyeOf: (triangle) => dyes[triangle], shadeOf, liftOf }));
}

/** Metres by which skin is drawn in, by its depth under a garment's edge. */
const SKIN_SINKING = [0, 0.005, 0.014, 0.02, 0.02];
const skinOpenness = once(() => opennessOf(skinSurface("female", () => false)));

/** The skin that an outfit and shoes leave bare. */
async function skinPart(name: string): Promise<Part> {
  const { asset, cutFor } = OUTFITS[name];
  const body = averageBody(cutFor);
  const clothed = fittedFile(`clothes/${asset}`).metadata.deleteVerts ?? [];
  const shod = meanOfPoints(body, bonePoints("foot.L")).y - 0.012;
  const bare = skinSurface(cutFor, (point) => Boolean(clothed[point]) || body[point * 3 + 1] < shod);
  const depths = depthUnder(bare, (await outfitGarment(name)).surface, 0.02);
  // The data's masks leave some skin under cloth, most of it on the shoulders, where it would show first.
  const shows = (triangle: number): boolean =>
    bare.triangles.points.slice(triangle * 3, triangle * 3 + 3).some((point) => depths[point] < 3);
  const surface = keepTriangles(
    sunk(bare, (point) => SKIN_SINKING[depths[point]]),
    shows,
  );
  const openness = skinOpenness();
  return levelsOf(() => ({
    surface,
    // A millimetre changes a face, and an eyelid that strays swallows the eye.
    closeUpShare: 0.45,
    dyeOf: () => "skin",
    // Light in a crease has been through skin, so it loses less red. One coarse vertex must not darken a whole face.
    shadeOf: (point, plain) =>
      plain ? [120, 117, 117] : [0.5, 0.7, 0.75].map((loss) => 128 * (1 - loss * (1 - openness[point]))),
    liftOf: (_, point) => -0.2 * depths[point],
  }));
}

/** Which of the head's points lie under solid hair, seen from straight outside them. */
function coveredPoints(solid: Surface): Uint8Array {
  const body = averageBody("female");
  const tree = treeOf(solid);
  const [skull, eye] = ["head", "eye.L"].map((bone) => meanOfPoints(body, bonePoints(bone)));
  const centre = new Vector3(0, eye.y + 0.01, skull.z + 0.01);
  return Uint8Array.from(upTo(BODY_POINTS), (point) => {
    const at = new Vector3().fromArray(body, point * 3);
    const onScalp =
      at.y > eye.y + 0.055 ||
      (at.y > eye.y - 0.05 && at.z < skull.z - 0.02) ||
      (at.y > eye.y + 0.025 && at.z < skull.z + 0.05);
    const outwards = at.clone().sub(centre).normalize();
    return onScalp && tree.raycastFirst(new Ray(at.addScaledVector(outwards, -0.004), outwards), DoubleSide) ? 255 : 0;
  });
}

async function hairPart(name: string): Promise<Part> {
  const cards = fittedSurface(`hair/${HAIR[name]}`, "female");
  const texture = await bakeTexture(`hair/${name}`);
  const coverage = upTo(cards.triangles.points.length / 3).map((triangle) =>
    mean(samplesOf(cards, texture, triangle, 3)),
  );
  const solid = keepTriangles(cards, (triangle) => coverage[triangle] > 150);
  const covers = coveredPoints(keepTriangles(cards, (triangle) => coverage[triangle] > 235));
  return {
    ...(await levelsOf((level) => planOf(level < FIRST_PLAIN_LEVEL ? cards : solid, "hair", [120, 120, 120]))),
    covers,
  };
}

/** Small features are not simplified: they are whole down to `lastLevel`, and then left out. */
async function featurePart(asset: string, dye: Dye, lastLevel: number): Promise<Part> {
  const surface = fittedSurface(asset, "female");
  const [whole, none] = await Promise.all(
    [surface, keepTriangles(surface, () => false)].map((each) => bakeLevel(planOf(each, dye), 0)),
  );
  return { levels: LEVEL_ERRORS_METRES.map((_, level) => (level <= lastLevel ? whole : none)) };
}

/** Every detail level of the part with a name such as `outfit/suit`, `skin/suit` or `hair/bob`. */
export async function bakePart(partName: string): Promise<Part> {
  const [kind, name] = partName.split("/");
  if (kind === "outfit") return garmentPart(await outfitGarment(name), `${partName}/plain`);
  if (kind === "shoes") return garmentPart(await shoeGarment(name), partName);
  if (kind === "skin") return skinPart(name);
  if (kind === "hair") return hairPart(name);
  if (kind === "brows") return featurePart(`eyebrows/${name}`, "hair", LAST_LEVEL_WITH_EYES);
  if (kind === "lashes") return featurePart(`eyelashes/${name}`, "hair", 2);
  return featurePart("eyes/Low-Poly", "eyes", LAST_LEVEL_WITH_EYES);
}
