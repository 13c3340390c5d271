// A thread that bakes whichever of the kit's things it is asked for.
import { parentPort } from "node:worker_threads";
import { messageOf } from "../../core/errors.ts";
import { packedBuiltIn } from "./store.ts";

parentPort?.on("message", (path: string) =>
  packedBuiltIn(path, {}).then(
    (packed) => parentPort?.postMessage({ packed }),
    (error) => parentPort?.postMessage({ problem: messageOf(error) }),
  ),
);
