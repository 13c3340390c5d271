import { Vector3 } from "three";
import { templateOf } from "../../character/cast.ts";
import { type Casting, featuresOf } from "../../character/casting/agent-features.ts";
import { type Features, withoutLuggage } from "../../character/features.ts";
import { measurePerson, type Person } from "../../character/person.ts";
import type { AssetLookup } from "../../character/source.ts";
import { loadSizingAssets } from "../../character/store.ts";
import type { Clock } from "../../core/time.ts";
import { type Ground, SEAT_FLOOR } from "../../scene/ground.ts";
import { KeptBeat, type SoundBeats } from "../beat.ts";
import { type ClipSources, ClipTable } from "../clip-table.ts";
import type { ContactScene } from "../contact/hands.ts";
import { posturesOf } from "../contact/posture.ts";
import { CURVE } from "../curves.ts";
import { Face } from "../face/face.ts";
import { EYE_HEIGHT, type FilterScene, linkFilters } from "../filters/graph.ts";
import { sittingOf, TimedSeats } from "../filters/seat.ts";
import { unpackManoeuvres } from "../manoeuvres/manoeuvres.ts";
import { withCommonLeg } from "../pairs/common-leg.ts";
import type { MotionSources } from "../repertoire/store.ts";
import { type Body, bodyOf } from "../retargeting.ts";
import { loadMouths, type Mouths, type Sounds } from "../speech/sounds.ts";
import { snapFades } from "../timeline/program.ts";
import { bakeTimeline } from "../timeline/timeline.ts";
import { CONTACTS, GAITS, GLANCES, MANOEUVRES } from "../tracks/table.ts";
import { type AnimatedAgent, evaluateBody, motionAddress } from "./agent.ts";
import type { AgentBatch, CrowdSource } from "./source.ts";
import { drivingOf } from "./vehicle.ts";

/** What a crowd's references are looked up in. */
export interface CrowdAssets extends Casting {
  readonly clips: ClipSources;
  readonly motions?: MotionSources;
  readonly beats?: SoundBeats;
  readonly sounds?: Sounds;
  readonly fps: Clock["fps"];
  readonly ground: Ground;
}

/** Joins a crowd's references to today's clips, characters and ground. Rendering and exporting both pose through it. */
export class CrowdEvaluator {
  /** A batch's agents are let go with it. */
  private readonly animatedAgents = new WeakMap<AgentBatch, AnimatedAgent[]>();

  private constructor(
    private readonly source: CrowdSource,
    readonly clipTable: ClipTable,
    readonly assets: CrowdAssets,
    readonly sizingAssets: AssetLookup,
    private readonly mouths: Mouths,
  ) {}

  static async load(source: CrowdSource, assets: CrowdAssets): Promise<CrowdEvaluator> {
    return new CrowdEvaluator(
      source,
      await ClipTable.load(assets.clips, source.uses, assets.motions),
      assets,
      await loadSizingAssets(assets),
      await loadMouths(assets.sounds),
    );
  }

  /** Returns the agent ready to pose. It is made once, and kept for as long as its batch is. */
  resolveAgent(batch: AgentBatch, agent: number): AnimatedAgent {
    if (!this.animatedAgents.has(batch)) this.animatedAgents.set(batch, []);
    const known = this.animatedAgents.get(batch) as AnimatedAgent[];
    known[agent] ??= this.resolveAgentAs(batch, agent, this.personOf(this.featuresOf(batch, agent)));
    return known[agent];
  }

  featuresOf(batch: AgentBatch, agent: number): Features {
    const { recast, seat, bagless } = batch.programOf(agent);
    const drawn = featuresOf(this.assets, this.source.seed, batch.ids[agent], batch.characterOf(agent), recast);
    return seat || bagless ? withoutLuggage(drawn) : drawn;
  }

  personOf(features: Features): Person {
    return measurePerson(this.sizingAssets, features);
  }

  /** Gives the agent's motion to that person. Many can share one body, unless their character has retargeting rules. */
  resolveAgentAs(batch: AgentBatch, agent: number, person: Person, sharedBody?: Body): AnimatedAgent {
    const { fps, ground } = this.assets;
    const id = batch.ids[agent];
    const program = batch.programOf(agent);
    const { retarget } = templateOf(this.assets, batch.characterOf(agent));
    const body = (!retarget && sharedBody) || bodyOf(person.anatomy, person.recipe.stature, retarget);
    if (body.anatomy.chassis)
      return { id, person, character: {}, program, body, agent, ground, faces: this, ...drivingOf(batch) };
    const address = motionAddress(this.source.seed, id);
    const gaits = batch.constantOf(GAITS, agent);
    const stepping = gaits && { gaits, manoeuvres: unpackManoeuvres(batch.constantOf(MANOEUVRES, agent)) };
    const beat = program.beat && new KeptBeat(program.beat, this.assets.beats ?? {}, address, program.vary);
    const seats = program.sittings && new TimedSeats(program, body.anatomy, ground, address);
    const clipTable = program.cues.some(({ legMetres }) => legMetres)
      ? withCommonLeg(this.clipTable, body)
      : this.clipTable;
    const contacts = batch.constantOf(CONTACTS, agent);
    const animated: AnimatedAgent = {
      id,
      person,
      character: { retarget },
      program,
      body,
      timeline: bakeTimeline({ clipTable, body, address, program, beat }, stepping, fps),
      curves: batch.curves,
      agent,
      glances: batch.eventsOf(GLANCES),
      ground: program.seat ? SEAT_FLOOR : (seats ?? ground),
      seats,
      sitting: program.seat && sittingOf(program.seat, body.anatomy, address),
      contacts: contacts && { list: contacts, address, clipTable: this.clipTable, writePartner: this.writePartner },
      postures: posturesOf(batch, agent),
      filters: undefined,
      face: undefined,
      faces: this,
    };
    if (program.filters.length > 0) {
      const filters = program.filters.map((filter) => snapFades(filter, fps));
      animated.filters = linkFilters(filters, this.filterSceneOf(animated));
    }
    return animated;
  }

  faceOf(animated: AnimatedAgent): Face | null {
    if (animated.face !== undefined) return animated.face;
    animated.face = animated.person.recipe.hasMovingFace
      ? new Face(animated.program, this.filterSceneOf(animated), this.clipTable, this.mouths, this.assets.fps)
      : null;
    return animated.face;
  }

  private filterSceneOf(animated: AnimatedAgent): FilterScene {
    return {
      id: animated.id,
      address: motionAddress(this.source.seed, animated.id),
      instance: animated,
      clips: this.clipTable.clips,
      eyesOf: (other, seconds) => this.findEyes(other, seconds),
    };
  }

  private readonly writePartner: ContactScene["writePartner"] = (id, seconds, level, stateFor) => {
    const found = this.source.findPartner(id);
    if (!found) return undefined;
    const partner = this.resolveAgent(found.batch, found.agent);
    evaluateBody(stateFor(partner.body.anatomy.rig), 0, partner, seconds, [0, 0, 0], level, false);
    return partner;
  };

  private findEyes(id: string, seconds: number): Vector3 | undefined {
    const target = this.source.findLookTarget(id);
    if (!target) return undefined;
    const { curves, agent, body } = this.resolveAgent(target.batch, target.agent);
    return new Vector3(
      curves.valueAt(agent, CURVE.x, seconds),
      curves.valueAt(agent, CURVE.y, seconds) + EYE_HEIGHT * body.anatomy.height,
      curves.valueAt(agent, CURVE.z, seconds),
    );
  }
}
