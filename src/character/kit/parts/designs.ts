import type { Zone } from "../../catalogue.ts";
import { BAGS } from "./accessories/bags.ts";
import { EARWEAR, GLASSES } from "./accessories/eyes-and-ears.ts";
import { GLOVES, SCARVES } from "./accessories/woollens.ts";
import { BOTTOMS, SHOES } from "./bottoms.ts";
import { COATS } from "./coats.ts";
import type { Design, Designs } from "./design.ts";
import { BROWS, FACIAL_HAIR, HAIR, LASHES } from "./hair.ts";
import { HATS } from "./hats.ts";
import { eyes, teeth } from "./inner-face.ts";
import { propOn } from "./props.ts";
import { robot } from "./robot.ts";
import { skin } from "./skin.ts";
import { TOPS } from "./tops.ts";

const HOLDING = ["leftHand", "rightHand", "mouth"] as const;

const DESIGNS: Readonly<Record<Exclude<Zone, (typeof HOLDING)[number]> | "skin" | "eyes" | "teeth" | "body", Designs>> =
  {
    skin: { human: skin },
    eyes: { round: eyes },
    teeth: { even: teeth },
    body: { robot },
    hair: HAIR,
    facialHair: FACIAL_HAIR,
    brows: BROWS,
    lashes: LASHES,
    top: TOPS,
    bottom: BOTTOMS,
    shoes: SHOES,
    coat: COATS,
    hat: HATS,
    scarf: SCARVES,
    gloves: GLOVES,
    glasses: GLASSES,
    ears: EARWEAR,
    bag: BAGS,
  };

export async function designOf(zone: string, name: string): Promise<Design> {
  const socket = HOLDING.find((each) => each === zone);
  return socket ? propOn(socket, name) : DESIGNS[zone as keyof typeof DESIGNS][name]();
}
