import type { CrowdEvaluator } from "../../animate/crowd/evaluator.ts";
import { CURVE } from "../../animate/curves.ts";
import { isOnSeatAt } from "../../animate/timeline/program.ts";
import type { Archive } from "../../archive/archive.ts";
import type { ImportedAssets } from "../../character/imported/casting.ts";
import { crowdOf } from "../../core/id-patterns.ts";
import { yieldToSignals } from "../../core/system/interruption.ts";
import { type Clock, secondsAt } from "../../core/time.ts";
import type { Camera } from "../../scene/camera/camera.ts";
import { DEEPEST_STEP_METRES, type Ground } from "../../scene/ground.ts";
import { type BakedMotion, bakeMotion } from "./baked-motion.ts";
import { computeBounds } from "./bounds.ts";
import { plainPieces } from "./materials.ts";
import { buildMorphTargets } from "./morph-targets.ts";
import { createRigger, type Rigging } from "./rigging.ts";
import type { AgentPlace, ExportedAgent, ExportedBatch, ExportScene } from "./scene.ts";
import { reopen, type Selected } from "./selection.ts";

export interface ArchiveSceneInput extends Clock {
  readonly archive: Archive;
  readonly evaluator: CrowdEvaluator;
  /** In the order of their IDs. */
  readonly agents: readonly Selected[];
  readonly frames: readonly number[];
  readonly camera: Camera;
  readonly ground: Ground;
  /** The detail level of meshes and poses. */
  readonly level: number;
  /** The agents whom these models play keep the models' own joints. */
  readonly keptSkeletons?: ImportedAssets["own"];
  readonly signal?: AbortSignal;
  /** Is called when a writer has taken an agent and asks for the next. */
  onAgent(): void;
}

/** So many agents' motion is held at once. */
const AGENTS_IN_HAND = 64;

function groupBy<Key>(agents: readonly Selected[], keyOf: (agent: Selected) => Key): [Key, Selected[]][] {
  const groups = new Map<Key, Selected[]>();
  for (const agent of agents) groups.get(keyOf(agent))?.push(agent) ?? groups.set(keyOf(agent), [agent]);
  return [...groups];
}

function placeOf({ id, batch, agent }: Selected, seconds: number, ground: Ground): AgentPlace {
  const x = batch.curves.valueAt(agent, CURVE.x, seconds);
  const z = batch.curves.valueAt(agent, CURVE.z, seconds);
  const storedY = batch.curves.valueAt(agent, CURVE.y, seconds);
  const floor = ground.heightAt(x, z, storedY);
  // What lies well above the stored place is a table that the agent stands at.
  const y = isOnSeatAt(batch.programOf(agent), seconds) || floor > storedY + DEEPEST_STEP_METRES / 2 ? storedY : floor;
  return { id, position: [x, y, z], headingRadians: batch.curves.valueAt(agent, CURVE.heading, seconds) };
}

async function describeAgent(motion: BakedMotion, { joints, mesh }: Rigging): Promise<ExportedAgent> {
  const { animated, present, places, facings, faces, sources } = motion;
  return {
    id: animated.id,
    heightMetres: animated.body.anatomy.height,
    present,
    translations: places,
    rotations: facings,
    joints,
    mesh,
    pieces: await plainPieces(mesh, sources),
    buildMorphTargets: () => buildMorphTargets(mesh, faces),
    computeBounds: () => computeBounds(motion),
  };
}

/** Opens an archive's chosen agents as a scene. They are posed as the renderer poses them. */
export function openArchiveScene(input: ArchiveSceneInput): ExportScene {
  const { archive, evaluator, agents, frames, camera, ground, level, signal } = input;
  const seconds = frames.map((frame) => secondsAt(input, frame));
  const rig = createRigger(level, input.keptSkeletons);

  async function* streamAgents(chosen: readonly Selected[]): AsyncGenerator<ExportedAgent> {
    for (let first = 0; first < chosen.length; first += AGENTS_IN_HAND) {
      const inHand = await reopen(archive, chosen.slice(first, first + AGENTS_IN_HAND), seconds[0]);
      const hold = (at: number): Promise<unknown> => yieldToSignals(signal).then(() => inHand.hold(at));
      for (const motion of await bakeMotion(evaluator, { ...inHand, hold }, seconds, level)) {
        await yieldToSignals(signal);
        yield await describeAgent(motion, await rig(motion));
        input.onAgent();
      }
    }
  }

  async function* streamPlaces(): AsyncGenerator<{ frame: number; places: AgentPlace[] }> {
    const everyone = await reopen(archive, agents, seconds[0]);
    for (const [key, frame] of frames.entries()) {
      await yieldToSignals(signal);
      await everyone.hold(seconds[key]);
      const present = everyone.agents.filter(({ batch, agent }) => batch.isPresent(agent, seconds[key]));
      yield { frame, places: present.map((agent) => placeOf(agent, seconds[key], ground)) };
    }
  }

  const batches = groupBy(agents, ({ batchNumber }) => batchNumber).map(
    ([number, members]): ExportedBatch => ({
      number,
      crowds: groupBy(members, ({ id }) => crowdOf(id)).map(([name, own]) => ({
        name,
        agents: () => streamAgents(own),
      })),
    }),
  );
  return {
    fps: input.fps,
    origin: input.origin,
    frames,
    seconds,
    camera,
    agentCount: agents.length,
    batches: batches.sort((a, b) => a.number - b.number),
    agents: () => streamAgents(agents),
    places: streamPlaces,
  };
}
