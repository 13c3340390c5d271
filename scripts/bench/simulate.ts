import { SAMPLES_A_SECOND } from "../../src/animate/curves.ts";
import { isSteeredOrMended } from "../../src/direct/agent-plan.ts";
import { applyRecording, recordSimulation } from "../../src/direct/simulation/recording.ts";
import { withSteeringScene } from "../../src/direct/simulation/steering-scene.ts";
import { prepareAndWarn } from "../../src/pipeline/job/for-command.ts";
import { directShot } from "../../src/pipeline/stages/2-direct.ts";
import { performAgent, performCrowd, samplesForWindows } from "../../src/pipeline/stages/5-perform.ts";
import { benchShot, rectangle } from "./scenes.ts";

const DENSITY = 0.7;
const FAIR_DENSITY = 0.3;
const WINDOWS = [0, 0] as const;
const SAMPLES = samplesForWindows(WINDOWS);
const SECONDS = (SAMPLES[1] - SAMPLES[0]) / SAMPLES_A_SECOND;

/** Times `work`, and prints its seconds for each simulated one. */
async function timed<Result>(label: string, work: () => Promise<Result> | Result): Promise<[number, Result]> {
  const startedAt = performance.now();
  const used = process.cpuUsage();
  const result = await work();
  const seconds = (performance.now() - startedAt) / 1000 / SECONDS;
  const { user, system } = process.cpuUsage(used);
  const processor = (user + system) / 1e6 / SECONDS;
  console.log(`  ${label}  ${seconds.toFixed(3)} s for a simulated second (${processor.toFixed(3)} s of processor)`);
  return [seconds, result];
}

function streams(count: number): object {
  const half = Math.round(Math.sqrt(count / DENSITY) / 2);
  const place = {
    area: rectangle(half, half),
    count: count / 2,
  };
  return { crowds: { east: { place, move: { heading: 90 } }, north: { place, move: { heading: 180 } } } };
}

/** People stroll, talk and sit by turns, with a seat for one in ten, and all clap on a signal. */
function fair(count: number): object {
  const half = Math.round(Math.sqrt(count / FAIR_DENSITY) / 2);
  const across = Math.round(Math.sqrt(count / 10));
  const formation = { at: [0, half], rows: across, columns: across, spacing: (2 * half) / across };
  const states = {
    pick: { then: { stroll: 4, rest: 1, chat: 2 } },
    stroll: {
      move: { wander: 10 },
      for: [2, 8],
      then: "pick",
      transitions: [{ when: { signal: "gong" }, then: "clap" }],
    },
    rest: { use: "seats", for: [2, 6], then: "stroll" },
    chat: { meet: "all/*", group: [2, 4], for: [2, 6], then: "stroll" },
    clap: { play: "clap", for: 1, then: "pick" },
  };
  return {
    signals: { gong: { frame: 1145, for: 0.5 } },
    stations: { seats: { formation, seat: 0.45 } },
    crowds: { all: { place: { area: rectangle(half, half), count }, states } },
  };
}

/** The seconds of steering for each simulated one, finished tracks included and the cache left out. */
async function costOf(scene: (count: number) => object, count: number): Promise<number> {
  const loaded = await benchShot(`${scene.name}-${count}`, { seed: 1, ...scene(count) });
  const { direct } = (await prepareAndWarn(loaded, {})).job;
  const directed = await directShot(direct, loaded.errorAt);
  const label = `${String(directed.plans.length).padStart(7)} agents`;
  const [steering, recording] = await withSteeringScene(direct, directed, isSteeredOrMended, (scene) =>
    timed(`${label}  steer  `, () => recordSimulation(directed.plans, scene, SAMPLES)),
  );
  const plans = applyRecording(directed.plans, recording, SAMPLES[1]);
  const [performing] = await timed(`${label}  perform`, () => {
    const agents = plans.map(({ agent }) => agent);
    const interplayOf = performCrowd({ plans, agents }, direct, WINDOWS);
    for (const agent of agents) performAgent(agent, interplayOf(agent), WINDOWS);
  });
  console.log(`  ${label}  perform costs ${(performing / steering).toFixed(2)} of steering`);
  return steering;
}

/** Two streams cross everywhere in a square, so that everyone is avoiding someone all the time. */
export async function benchSimulate(): Promise<void> {
  console.log(
    `Simulation: two streams through each other at ${DENSITY} people a square metre, for ${SECONDS.toFixed(1)} s`,
  );
  const small = await costOf(streams, 10_000);
  const large = await costOf(streams, 100_000);
  console.log(`  ten times the agents cost ${(large / small).toFixed(1)} times as much`);
  console.log(`Simulation: states, stations and partners at ${FAIR_DENSITY} people a square metre`);
  const few = await costOf(fair, 10_000);
  const many = await costOf(fair, 40_000);
  console.log(`  four times the agents cost ${(many / few).toFixed(1)} times as much`);
}
