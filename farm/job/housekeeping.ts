import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../../src/core/errors.ts";
import { DRAFT_ENDING } from "../../src/core/files.ts";
import { readFrame } from "../../src/render/frames/frame-file.ts";
import { sameKind } from "../../src/render/frames/survey.ts";
import { framesOfJob } from "../tasks/task.ts";
import { type Job, layoutOf } from "./job.ts";
import { Layout } from "./layout.ts";

const filesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

/** Refuses a job that would replace frames that it did not ask to: those of another quality, resolution or format. */
export async function checkFolder(job: Job): Promise<void> {
  const layout = layoutOf(job);
  if (job.reuse && (await filesIn(new Layout(job.reuse, job.name).frames)).length === 0)
    throw new InputError(
      undefined,
      `--reuse names ${job.reuse}, which holds no frames.`,
      "Name the output folder of an earlier render.",
    );
  if (job.force) return;
  const present = new Set((await filesIn(layout.frames)).map((file) => layout.frameNumber(file)));
  for (const frame of framesOfJob(job).filter((number) => present.has(number))) {
    const found = await readFrame(layout.frame(frame), { verify: false });
    if (found.state === "foreign")
      throw new InputError(
        { file: layout.frame(frame) },
        "A later crowdfarm wrote this frame.",
        "Update crowdfarm, or replace it with --force.",
      );
    if (found.state === "whole" && !sameKind(found.header, job.staging)) {
      const [was, asked] = [found.header, job.staging].map(
        ({ quality, resolution }) => `${quality} at ${resolution.join("x")}`,
      );
      throw new InputError(
        { file: layout.frame(frame) },
        `This frame is ${was}, and the render is ${asked}.`,
        "Choose another --out, or replace it with --force.",
      );
    }
  }
}

/** Removes what killed processes and earlier jobs left behind. Only the holder of the folder's lock may call it. */
export async function sweep(job: Job): Promise<void> {
  const layout = layoutOf(job);
  const removeFrom = async (folder: string, unwanted: (file: string) => boolean): Promise<void> => {
    for (const file of await filesIn(folder)) if (unwanted(file)) await rm(join(folder, file), { force: true });
  };
  for (const folder of [layout.out, layout.frames, layout.archive, join(layout.own, "receipts")])
    await removeFrom(folder, (file) => file.startsWith(".") && file.endsWith(DRAFT_ENDING));
  const assets = [...Object.values(job.staging.clips), ...job.staging.set].flatMap((source) =>
    "asset" in source ? [source.asset.hash] : [],
  );
  await removeFrom(join(layout.own, "inputs"), (file) => !assets.includes(file));
  await removeFrom(join(layout.own, "jobs"), (file) => file !== `${job.id}.json`);
  for (const folder of ["simulation", "parts"]) await removeFrom(join(layout.own, folder), () => true);
}
