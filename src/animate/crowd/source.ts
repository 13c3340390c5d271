// What posing needs to know of a crowd, wherever that is stored. `src/archive` provides it.
import type { Curves } from "../curves.ts";
import type { ClipUse, Program } from "../timeline/program.ts";
import type { ConstantTrack, CurveSampler, CurveTrack, EventSampler, EventTrack } from "../tracks/track.ts";

/** A group of agents that are read together. An `agent` is an index into `ids`. */
export interface AgentBatch {
  readonly ids: readonly string[];
  /** The `PATH` track, with the count of steps that follows from it. */
  readonly curves: Curves;
  /** The character's name, or null for someone who is drawn wholly from the seed. */
  characterOf(agent: number): string | null;
  programOf(agent: number): Program;
  /** The agent's value, if it has that track. */
  constantOf<Value>(track: ConstantTrack<Value>, agent: number): Value | undefined;
  /** The track's sampler, if any agent of the batch has that track. */
  eventsOf<Value>(track: EventTrack<Value>): EventSampler<Value> | undefined;
  /** The track's sampler, if any agent of the batch has that track. */
  curvesOf(track: CurveTrack): CurveSampler | undefined;
}

export interface CrowdSource {
  readonly seed: number;
  /** Every clip that any agent plays. */
  readonly uses: readonly ClipUse[];
  /** Finds the partner of an agent whose batch is open. */
  findPartner(id: string): { batch: AgentBatch; agent: number } | undefined;
  /** Finds an agent at whom others look. */
  findLookTarget(id: string): { batch: AgentBatch; agent: number } | undefined;
}
