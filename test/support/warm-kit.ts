import { PARTS, ZONES } from "../../src/character/catalogue.ts";
import { packedKitPiece } from "../../src/character/store.ts";

/** Bakes the kit once, on every core, before several test processes would each start on it. */
export async function setup() {
  const parts = ZONES.flatMap((zone) =>
    Object.keys(PARTS[zone]).flatMap((name) => (name === "stubble" ? [] : `part/${zone}/${name}`)),
  );
  await Promise.all(["tables", "morphs", "part/skin/human", ...parts].map((path) => packedKitPiece(path)));
}
