import { stat } from "node:fs/promises";
import { WorkError } from "../../src/core/errors.ts";
import { publish, readIfThere } from "../../src/core/storage/files.ts";
import { hashData } from "../../src/core/storage/hash.ts";
import { encodeMovie, picturesIn } from "../../src/editorial/movie.ts";
import { readFrame } from "../../src/render/frames/frame-file.ts";
import { type Job, layoutOf } from "../job/job.ts";
import { type Fence, publishFenced } from "./fence.ts";
import { framesOfJob } from "./task.ts";

/** Encodes the job's frames, unless the movie that is there was made from the same pictures. */
export async function runMovie(job: Job, fence?: Fence): Promise<void> {
  const layout = layoutOf(job);
  const [files, checksums] = [framesOfJob(job).map((frame) => layout.frame(frame)), [] as string[]];
  for (const file of files) {
    const found = await readFrame(file);
    if (found.state !== "whole")
      throw new WorkError(`The movie needs ${file}, which is ${found.state}.`, "Run the command again.");
    checksums.push(found.header.checksum);
  }
  const receipt = async (): Promise<string> => {
    const facts = await stat(layout.movie).catch(() => undefined);
    return hashData([job.product, job.staging.fps, job.timecode, checksums, facts?.size, facts?.mtimeMs]);
  };
  if (!job.force && String(await readIfThere(layout.receipt("movie"))) === (await receipt())) return;
  await publishFenced(
    layout.movie,
    (draft) => encodeMovie(picturesIn(files), job.staging.fps, draft, job.timecode),
    fence,
  );
  await publish(layout.receipt("movie"), await receipt());
}
