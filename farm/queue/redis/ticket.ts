import * as z from "zod";
import type { Task } from "../../../src/pipeline/job/tasks.ts";

/**
 * What a submitter tells the farm. The job itself stays on shared storage. Workers of every version read this to say
 * whether they will take the job, so keys may be added but never changed.
 */
export const ticketSchema = z.object({
  id: z.string().regex(/^[0-9a-f]+$/),
  /** The token of the job's lock on its folder. It names the queue too, and is new at each retry. */
  run: z.string().regex(/^[0-9a-f]+$/),
  shot: z.string(),
  /** The output folder and the job's file, as the submitter knows them. */
  out: z.string(),
  file: z.string(),
  product: z.string(),
  priority: z.number(),
  taskTimeout: z.number().positive(),
  submitted: z.iso.datetime(),
  /** Whether the folder already held the job's archive. */
  archived: z.boolean(),
  /** Another job that is making the same archive, and its folder. This job waits for it, and takes it. */
  archiveFrom: z.object({ job: z.string(), folder: z.string() }).optional(),
  /** The identity of the renderer that drew the frames that are there. */
  drawnBy: z.string().optional(),
  /** The kind of renderer that the submitter insists on. */
  wants: z.string().optional(),
});
export type Ticket = z.infer<typeof ticketSchema>;

export type FinalState = "done" | "failed" | "cancelled";
export type JobState = "running" | "paused" | FinalState;

/** A ticket, and how far its job has come. */
export interface JobRecord extends Ticket {
  readonly state: JobState;
  /** The number of phases that have been opened. */
  readonly step: number;
  readonly phase?: Task["kind"];
  /** The phase's size: in frames for the frames phase, and otherwise in tasks. */
  readonly total: number;
  /** The number of completed tasks at which the phase is over. */
  readonly target: number;
  readonly pool?: WorkerPool;
  /** The kind of renderer that drew the frames. */
  readonly kind?: string;
  readonly error?: string;
}

/** The workers that draw a job. It is chosen once, before the first frame. */
export interface WorkerPool {
  /** The identity of the one renderer that the job uses. There is none if nothing needs drawing. */
  readonly renderer?: string;
  /** How many workers the pictures are divided for. */
  readonly workers: number;
}

export const isLive = (record: JobRecord | undefined): record is JobRecord & { state: "running" | "paused" } =>
  record?.state === "running" || record?.state === "paused";
