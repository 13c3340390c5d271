import { Document, NodeIO } from "@gltf-transform/core";
import { BoxGeometry } from "three";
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

/** A GLB of boxes, each with its `size`, and either where it is `at` or `keys` of seconds and place. */
export function movingBoxesGlb(boxes) {
  const document = new Document();
  const [buffer, scene] = [document.createBuffer(), document.createScene()];
  const accessor = (type, values) =>
    document.createAccessor().setType(type).setArray(Float32Array.from(values)).setBuffer(buffer);
  for (const { name, size, at, keys } of boxes) {
    const positions = accessor("VEC3", new BoxGeometry(...size).toNonIndexed().attributes.position.array);
    const mesh = document.createMesh().addPrimitive(document.createPrimitive().setAttribute("POSITION", positions));
    const node = document
      .createNode(name)
      .setMesh(mesh)
      .setTranslation(at ?? keys[0][1]);
    scene.addChild(node);
    if (!keys) continue;
    const sampler = document
      .createAnimationSampler()
      .setInput(
        accessor(
          "SCALAR",
          keys.map(([seconds]) => seconds),
        ),
      )
      .setOutput(
        accessor(
          "VEC3",
          keys.flatMap(([, place]) => place),
        ),
      );
    const channel = document
      .createAnimationChannel()
      .setTargetNode(node)
      .setTargetPath("translation")
      .setSampler(sampler);
    document.createAnimation().addSampler(sampler).addChannel(channel);
  }
  return new NodeIO().writeBinary(document);
}
