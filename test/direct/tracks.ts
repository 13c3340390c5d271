import { isPresent } from "../../src/animate/curves.ts";
import { prepareAndWarn } from "../../src/pipeline/job/for-command.ts";
import { finishTrajectories } from "../../src/pipeline/stages/4-edit.ts";
import { loadShot } from "../../src/shot/load.ts";
import { scratch, writeShot } from "../support/workspace.ts";

/** Simulates a shot, and gives each agent's track from the origin. */
export async function tracksOf(shot, seconds, folder = scratch()) {
  const [loaded, warnings] = [await loadShot(writeShot(folder, shot)), []];
  const { job } = await prepareAndWarn(loaded, { onWarning: (warning) => warnings.push(warning) });
  const result = await finishTrajectories(job.direct, [0, seconds * 24], loaded.errorAt);
  const histories = new Map(result.plans.map(({ agent, history }) => [agent.id, history]));
  const tracks = result.agents.map(({ id, present, program, deeds = [], trajectory }) => {
    const { curves, running } = trajectory(0, seconds * 24);
    const [x, y, z, heading, effort] = curves;
    return {
      id,
      present,
      program,
      deeds,
      visits: histories.get(id)?.visits ?? [],
      x,
      y,
      z,
      heading,
      effort,
      running,
      there: (sample) => isPresent(present, sample / 24),
    };
  });
  return { ...result, tracks, warnings, byId: Object.fromEntries(tracks.map((track) => [track.id, track])) };
}

export const apart = (a, b, sample) => Math.hypot(a.x[sample] - b.x[sample], a.z[sample] - b.z[sample]);
export const speedOf = ({ x, z }, sample) => 24 * Math.hypot(x[sample + 1] - x[sample], z[sample + 1] - z[sample]);

export { movingBoxesGlb } from "./boxes.ts";
