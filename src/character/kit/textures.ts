import { luminance } from "../../core/colour.ts";
import { lerp, smoothstep } from "../../core/math/scalar.ts";
import { bonePoints, meanOfPoints } from "../data/base-mesh.ts";
import { readDataJson } from "../data/package-files.ts";
import { EYES, HAIR, type Pattern } from "../traits/catalogue.ts";
import { clothTexture, outfitGarment, shoeGarment } from "./garments.ts";
import { averageBody, fittedFile, skinSurface } from "./surface.ts";
import { bleed, mapTexels, meanColour, readPicture, TEXELS } from "./texels.ts";

/** The photograph divided by its own mean, which leaves the tone to the wearer's recipe. */
async function skinTexture(name: string): Promise<Uint8ClampedArray> {
  const { mapDiffuse } = readDataJson<{ mapDiffuse: string }>(`public/data/skins/${name}/${name}.json`);
  const photo = await readPicture(`skins/${name}/${mapDiffuse}`, "colour");
  const map = mapTexels(skinSurface("male", () => false));
  const eye = meanOfPoints(averageBody("male"), bonePoints("eye.L"));
  const onCheeks = (texel: number): number =>
    Number(
      map.triangles[texel] >= 0 &&
        Math.abs(map.positions[texel * 3 + 1] - eye.y + 0.04) < 0.025 &&
        map.positions[texel * 3 + 2] > eye.z - 0.03,
    );
  const [cheeks, arms] = [onCheeks, (texel: number) => Number(Math.abs(map.positions[texel * 3]) > 0.25)].map((where) =>
    meanColour(photo, where),
  );
  // The photographs were lit, which left faces lighter than arms.
  const meanAt = (i: number): number =>
    lerp(
      arms[i % 4],
      (arms[i % 4] * luminance(cheeks)) / luminance(arms),
      smoothstep(eye.y - 0.2, eye.y - 0.12, map.positions[(i >> 2) * 3 + 1]),
    );
  const texture = new Uint8ClampedArray(photo.map((value, i) => (i % 4 < 3 ? 128 * (value / meanAt(i)) ** 0.85 : 255)));
  bleed(texture, (texel) => map.triangles[texel] >= 0);
  return texture;
}

/** Strands in grey, with a mean of 1, and their coverage. `contrast` 0 leaves only the coverage. */
async function strandTexture(asset: string, contrast: number): Promise<Uint8ClampedArray> {
  const photo = await readPicture(`proxies/${asset}/${fittedFile(asset).materials[0].mapDiffuse}`, "colour");
  const mean = luminance(meanColour(photo, (texel) => photo[texel * 4 + 3])) + 0.004;
  const texture = new Uint8ClampedArray(TEXELS * 4);
  for (let at = 0; at < texture.length; at += 4) {
    texture.fill(128 * ((luminance(photo.subarray(at, at + 3)) + 0.004) / mean) ** contrast, at, at + 3);
    texture[at + 3] = photo[at + 3] * 255;
  }
  bleed(texture, (texel) => photo[texel * 4 + 3] > 0.3);
  return texture;
}

async function eyeTexture(name: string): Promise<Uint8ClampedArray> {
  const photo = await readPicture(`proxies/eyes/Low-Poly/textures/${EYES[name]}_eye.png`, "colour");
  // The data's brown iris is nearly red.
  const mellow = (value: number, i: number): number =>
    i % 4 === 0 ? Math.min(value, 2.6 * photo[i + 1] + 0.01) : value;
  return new Uint8ClampedArray(photo.map((value, i) => (i % 4 < 3 ? 255 * mellow(value, i) : 255)));
}

async function textureOf([kind, name, pattern]: string[]): Promise<Uint8ClampedArray> {
  if (kind === "skin") return skinTexture(name);
  if (kind === "outfit") return clothTexture(await outfitGarment(name), pattern as Pattern);
  if (kind === "shoes") return clothTexture(await shoeGarment(name), "plain");
  if (kind === "hair") return strandTexture(`hair/${HAIR[name]}`, 0.75);
  if (kind === "brows") return strandTexture(`eyebrows/${name}`, 0);
  if (kind === "lashes") return strandTexture(`eyelashes/${name}`, 0);
  return eyeTexture(name);
}

/** RGBA bytes for a name such as `hair/bob`. Colours are linear factors on the vertex's dye, where 128 is 1. */
export async function bakeTexture(name: string): Promise<Uint8Array> {
  return new Uint8Array((await textureOf(name.split("/"))).buffer);
}
