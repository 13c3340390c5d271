import { basename, join } from "node:path";
import { filesIn } from "../../core/storage/files.ts";
import { refuseIfInput } from "../../core/storage/inputs.ts";
import { type FrameFile, type FrameHeader, readFrame, readFrameHeader } from "../../render/frames/frame-file.ts";
import { sameQualityAndSize } from "../../render/frames/tile-diff.ts";
import type { RenderSpec } from "../../render/spec.ts";
import { framesOfJob, type Job, layoutOf, renderSpecOfLayer, sequencesOf } from "../job/job.ts";
import { describeKind, describeLoss, Refusal, refuseIfUnknown } from "./loss.ts";

type FrameSpec = Pick<RenderSpec, "quality" | "resolution" | "proxy" | "output">;

/** Why frames drawn from `renderSpec` may neither replace that one nor join its sequence. */
function describeConflict(old: FrameHeader, renderSpec: FrameSpec): string | undefined {
  const { output } = renderSpec;
  if ((old.output.crowds === undefined) !== (output.crowds === undefined))
    return "This frame belongs to another shot or layer, whose files have the same names.";
  if (!sameQualityAndSize(old, renderSpec))
    return `This frame is ${describeKind(old)}, and the render is ${describeKind(renderSpec)}.`;
  const lost = old.output.channels.filter((channel) => !output.channels.includes(channel));
  if (lost.length > 0) return `This frame has channels that the render lacks: ${lost.join(",")}.`;
  if (old.output.colorSpace === "acescg" && output.colorSpace !== "acescg")
    return `This frame is in acescg, and the render is in ${output.colorSpace}.`;
  const { transparent } = old.output;
  return describeLoss("frame", { ...old, transparent }, { ...renderSpec, transparent: output.transparent });
}

function refuseIfByAnother(file: string, { renderer: old }: FrameHeader, renderer: string): void {
  if (old.identity !== renderer)
    throw new Refusal(
      file,
      `This frame was drawn by another renderer, ${old.identity}, and the render would draw with ${renderer}.`,
      "Render on a machine that has the first, choose another --out, or redraw everything with --force.",
    );
}

/** Refuses to replace what was found at `file` with a frame from that renderSpec, and by that renderer if it is known. */
export function guardFrame(file: string, found: FrameFile, renderSpec: FrameSpec, renderer?: string): void {
  refuseIfUnknown(file, "frame", found.state);
  if (found.state !== "whole") return;
  const conflict = describeConflict(found.header, renderSpec);
  if (conflict) throw new Refusal(file, conflict);
  if (renderer !== undefined) refuseIfByAnother(file, found.header, renderer);
}

/** The headers of the frames of a sequence that are in the job's folder, whether or not the job asks for them. */
export async function* readSequenceHeaders(
  job: Job,
  layer?: string,
): AsyncGenerator<[file: string, header: FrameHeader]> {
  const layout = layoutOf(job, layer);
  for (const name of (await filesIn(layout.frames)).sort()) {
    const file = join(layout.frames, name);
    const header = layout.numberOf(name) === undefined ? undefined : await readFrameHeader(file);
    if (header) yield [file, header];
  }
}

/**
 * Refuses a job whose frames would replace an input, replace better frames, or join a sequence that they do not match.
 */
export async function checkFrames(job: Job): Promise<void> {
  const present = new Set(await filesIn(layoutOf(job).frames));
  const sequences = sequencesOf(job).map((layer) => {
    const layout = layoutOf(job, layer);
    const wanted = framesOfJob(job).map((frame) => layout.frame(frame));
    return { layer, wanted, existing: wanted.filter((file) => present.has(basename(file))) };
  });
  for (const file of sequences.flatMap(({ existing }) => existing)) await refuseIfInput(file);
  if (job.force) return;
  for (const { layer, wanted, existing } of sequences) {
    const renderSpec = renderSpecOfLayer(job, layer);
    let whole = 0;
    for (const file of existing) {
      const found = await readFrame(file);
      guardFrame(file, found, renderSpec);
      if (found.state === "whole") whole++;
    }
    if (whole === wanted.length) continue;
    for await (const [file, header] of readSequenceHeaders(job, layer)) {
      const conflict = describeConflict(header, renderSpec);
      if (conflict)
        throw new Refusal(file, conflict, "New frames may not join it: choose another --out, or add --force.");
    }
  }
}

/**
 * Refuses to add frames to a sequence that another renderer drew. The renderer is known only once a browser has
 * started.
 */
export async function checkRenderer(job: Job, renderer: string): Promise<void> {
  if (job.force) return;
  for (const layer of sequencesOf(job))
    for await (const [file, header] of readSequenceHeaders(job, layer)) refuseIfByAnother(file, header, renderer);
}
