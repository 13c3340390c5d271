import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const literally = (text: string): string => text.replaceAll("\\", "/").replace(/[^\w/]/g, "\\$&");

/** These spy on the product's modules, which only Vitest's own loader allows. */
const SPYING = ["test/direct/approval.test.ts", "test/animate/face/face.test.ts"];
const PRODUCT = new RegExp(`^${literally(here("."))}(index\\.ts$|(src|farm|cli|studio/server)/)`);

const common = { env: { CROWDFARM_FARM: "" }, testTimeout: 240_000, hookTimeout: 240_000 };

/** Vitest starts with the largest files. These are small and slow, and would run on alone at the end. */
const SLOW = /showcases|journey|elsewhere|outside-walks|render\/browser|docs\/running/;

class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).sort((a, b) => Number(SLOW.test(b.moduleId)) - Number(SLOW.test(a.moduleId)));
  }
}

export default defineConfig({
  test: {
    globalSetup: ["test/support/warm-kit.ts"],
    // Two cores are then kept busy while a test waits for a lease or a deadline.
    maxWorkers: 3,
    sequence: { sequencer: SlowFirst },
    projects: [
      {
        test: {
          ...common,
          name: "plain",
          include: ["test/**/*.test.ts"],
          exclude: SPYING,
          isolate: false,
          setupFiles: ["test/support/afresh.ts"],
          execArgv: [
            "--enable-source-maps",
            "--max-semi-space-size=64",
            "--initial-old-space-size=1024",
            "--single-threaded-gc",
            // Node 20 has only the costly optimiser, and spends a fifth of a run on code that is soon done with.
            ...(process.version.startsWith("v20.") ? ["--interrupt-budget=300000"] : []),
            "--import",
            new URL("test/support/typescript.mjs", import.meta.url).href,
          ],
          server: { deps: { external: [PRODUCT] } },
        },
      },
      { test: { ...common, name: "spying", include: SPYING } },
    ],
  },
});
