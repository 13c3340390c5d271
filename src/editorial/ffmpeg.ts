// The only module that knows fluent-ffmpeg. It is no longer maintained, and misreads ffmpeg 7's lists of formats and
// filters, so we use no lavfi input, and give every option as an argument of its own.
import { Readable } from "node:stream";
import ffmpeg from "fluent-ffmpeg";
import { WorkError } from "../core/errors.ts";
import { explainWriteError, publishWith } from "../core/storage/files.ts";
import { FFMPEG, required } from "../core/system/requirements.ts";

/** Pipes `input` through ffmpeg into `file`, which appears whole or not at all. Names never reach a filter or a pattern. */
export function transcode(
  input: AsyncIterable<Uint8Array>,
  inputOptions: readonly string[],
  outputOptions: readonly string[],
  file: string,
): Promise<void> {
  const program = required(FFMPEG);
  return publishWith(
    file,
    (draft) =>
      new Promise((resolve, reject) => {
        const stream = Readable.from(input);
        const command = ffmpeg(stream)
          .setFfmpegPath(program)
          .inputOptions(...inputOptions)
          .outputOptions(...outputOptions)
          .output(draft);
        let fault: unknown;
        stream.once("error", (error) => {
          fault = error;
        });
        command.on("end", () => (fault ? reject(fault) : resolve()));
        command.on("error", (error: Error, _: string | null, log: string | null) => {
          if (/No space left on device/.test(`${log}`)) return reject(explainWriteError({ code: "ENOSPC" }, file));
          reject(
            fault ??
              new WorkError(
                `ffmpeg failed: ${(log || error.message).trim().split("\n").slice(-2).join(" ")}`,
                "Run `crowdfarm doctor`.",
              ),
          );
        });
        command.run();
      }),
  );
}
