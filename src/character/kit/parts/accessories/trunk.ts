import { once } from "../../../../core/memo.ts";
import { formOf, shareOf } from "../../modelling/mannequin.ts";
import { ARM_JOINTS } from "../../modelling/tailoring.ts";

/** The smooth shape that garments are fitted to, without its arms. */
export const trunk = once(() =>
  formOf("tights").filter(({ corners }) => corners.every((point) => shareOf(point, ARM_JOINTS) < 0.6)),
);
