import { PARTS, ZONES } from "../../../src/character/catalogue.ts";
import { InputError } from "../../../src/core/errors.ts";
import { suggest } from "../../../src/core/suggest.ts";
import type { LoadedShot } from "../../../src/shot/load.ts";
import { listOf } from "../../../src/shot/schema/values.ts";
import { readYaml } from "../../../src/shot/yaml-file.ts";

/** What the pieces of a person that are not worn are called. */
const BODY = ["skin", "eyes", "teeth", "head", "body", "human", "robot", "model"];

/** Refuses a material that no piece of anyone could match. */
export async function checkMaterials({ shot, lookFile, placeOf }: LoadedShot): Promise<void> {
  const listings = ZONES.flatMap((zone) => Object.entries(PARTS[zone]));
  const known = {
    part: new Set([...BODY, ...ZONES, ...listings.map(([name]) => name)]),
    tag: new Set(listings.flatMap(([, { tags }]) => tags)),
  };
  for (const [index, material] of shot.look.materials.entries())
    for (const key of ["part", "tag"] as const) {
      const name = listOf(material[key]).find((each) => !known[key].has(each));
      if (name === undefined) continue;
      const path = ["materials", index, key];
      // There are too many to list, so those that begin alike come first.
      const alike = [...known[key]].filter((each) => each.startsWith(name.slice(0, 3)));
      throw new InputError(
        lookFile === undefined ? placeOf(["look", ...path]) : (await readYaml(lookFile)).placeOf(path),
        `The kit has no ${key === "part" ? "part or zone" : "tag"} called "${name}".`,
        Object.hasOwn(shot.parts, name)
          ? `Choose a part of your own by its zone: \`part: ${shot.parts[name].zone}\`.`
          : suggest(name, alike.length > 0 ? alike : known[key]),
      );
    }
}
