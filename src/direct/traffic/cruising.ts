import type { VehicleSize } from "../../character/casting/physique.ts";
import { lerp, smoothstep } from "../../core/math/scalar.ts";
import { type Address, randomAt } from "../../core/random.ts";

/** A vehicle's own pace, in metres a second. Unless its character states one, it is that of a town, and less for a bus. */
export function cruisingPaceOf({ speed, length }: VehicleSize, driver: Address): { walk: number; run: number } {
  const cruising = speed ?? lerp(11.5, 9.5, smoothstep(5, 12, length)) * lerp(0.9, 1.1, randomAt(driver, "pace"));
  return { walk: cruising, run: cruising };
}
