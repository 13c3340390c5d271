// Every track that this crowdfarm can read. `docs/extending.md` has the steps for adding one.
import { DEGREE } from "../../core/math/scalar.ts";
import type { Contact, Pass, Posture } from "../contact/records.ts";
import type { Presence } from "../curves.ts";
import type { Glance, StoredManoeuvres } from "../manoeuvres/manoeuvres.ts";
import type { GaitSchedule, Program } from "../timeline/program.ts";
import { ROLLING } from "./rolling.ts";
import type { ConstantTrack, CurveTrack, EventTrack, Track } from "./track.ts";

/** The character's name. Someone who is drawn wholly from the seed has none. */
export const CHARACTER: ConstantTrack<string> = { name: "character", kind: "constant" };

/** Every agent has a program. */
export const PROGRAM: ConstantTrack<Program> = { name: "program", kind: "constant", shared: true };

/** Only an agent that moves has gaits. */
export const GAITS: ConstantTrack<GaitSchedule> = { name: "gait", kind: "constant" };

/** An agent without this is always there. */
export const PRESENCE: ConstantTrack<Presence> = { name: "presence", kind: "constant" };

/** Every agent has a path. Its channels are in the order of `CURVE`, and keep the position within 2 mm. */
export const PATH: CurveTrack = {
  name: "path",
  kind: "curves",
  channels: [
    { name: "x", scale: 1000, tolerance: 1.2 },
    { name: "y", scale: 1000, tolerance: 0.9 },
    { name: "z", scale: 1000, tolerance: 1.2 },
    { name: "heading", scale: 10 / DEGREE, tolerance: 2.5 },
    { name: "effort", scale: 100, tolerance: 2 },
  ],
};

/** Only an agent that starts, stops, turns, changes its way of stepping or takes stairs has these. */
export const MANOEUVRES: ConstantTrack<StoredManoeuvres> = { name: "manoeuvres", kind: "constant" };

/** Looks at companions, at those who pass, and at what neighbours look at. Each is over before the next begins. */
export const GLANCES: EventTrack<Glance> = { name: "glances", kind: "events", history: 0 };

/** Whose hands the agent takes, and the rails that it holds. */
export const CONTACTS: ConstantTrack<readonly Contact[]> = { name: "contacts", kind: "constant" };

/** Turns of the shoulders in tight gaps. One may begin before the last is over. */
export const PASSES: EventTrack<Pass> = { name: "passes", kind: "events", history: 1 };

/** The posture of someone whose neighbours never change it, and that of anyone else who has any. */
export const POSTURE: ConstantTrack<Posture> = { name: "posture", kind: "constant", shared: true };
export const POSTURE_CHANGES: EventTrack<Posture> = { name: "posture changes", kind: "events", history: 1 };

/** The tracks that an archive may or may not hold, besides those above, which every batch stores. */
export const OPTIONAL_TRACKS: readonly Track[] = [
  MANOEUVRES,
  GLANCES,
  CONTACTS,
  ROLLING,
  PASSES,
  POSTURE,
  POSTURE_CHANGES,
];
