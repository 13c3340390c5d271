import type { PlacedAgent } from "../../populate/populate.ts";
import type { DirectedAgent } from "../agent.ts";

/** Someone who was placed, emitted or imported. The imported bring their own track. */
export interface Entrant extends PlacedAgent, Partial<Pick<DirectedAgent, "trace" | "present">> {
  /** The seconds at which an emitter lets them in, if there is room by then. */
  readonly due?: number;
  /** Those who are emitted together share this ID. */
  readonly party?: string;
}
