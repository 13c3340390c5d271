import type { z } from "zod";
import { between, position, section } from "./values.ts";

export const camera = section({
  position: position.default([0, 5, 20]),
  target: position.default([0, 1, 0]),
  focalLength: between(4, 3000).default(35).describe("Millimetres, on a sensor 36 mm wide."),
});
export type CameraSpec = z.infer<typeof camera>;
