// All that the studio runs for one shot: its document, its threads and its routes.
import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { readLockHolder } from "../../farm/lock.ts";
import { outputFolderOf } from "../../src/pipeline/job/folders.ts";
import { AREAS } from "./areas.ts";
import type { CheckerFunctions } from "./document/checker.worker.ts";
import { ShotDocument } from "./document/document.ts";
import { Events } from "./http/events.ts";
import { Content, Router } from "./http/router.ts";
import { folderOf } from "./render/output.ts";
import { builtFile, type Studio, type StudioOptions } from "./studio.ts";
import { Thread } from "./thread.ts";
import { withStudioWords } from "./wording.ts";

export interface Session extends Pick<Events, "push"> {
  readonly router: Router;
  /** What the user should be told at the start. */
  readonly notes: readonly string[];
  /** Resolves once a browser has asked for the page. */
  readonly visited: Promise<void>;
  /** No page shows it, nothing is unsaved, and no job is using its output folder. */
  isIdle(): Promise<boolean>;
  /** Gives what the user should be told. */
  close(): Promise<string[]>;
}

const PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><title>crowdfarm</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="dark">
<link rel="icon" href="data:,"><link rel="stylesheet" href="app.css"><script type="module" src="app.js"></script>`;

/** Its routes lie under `root`. A shot of a folder has a folder of its own in `options.out`. */
export async function openSession(
  file: string,
  root: string,
  options: StudioOptions,
  inFolder = false,
): Promise<Session> {
  const checker = new Thread<CheckerFunctions>(builtFile("checker.worker.js"), { workerData: options.plugins ?? [] });
  const document = await ShotDocument.open(file, (before, after) => checker.call("check", before, after));
  const reword = (data: unknown): unknown => withStudioWords(data, dirname(document.file));
  const router = new Router(root, reword);
  const events = new Events(reword);

  const visited = new Promise<void>((resolve) =>
    router.get("", () => {
      resolve();
      // It starts now, so that the first edit need not wait for it.
      checker.call("wake").catch(() => undefined);
      return new Content("text/html", PAGE);
    }),
  );
  for (const name of ["app.js", "events.worker.js"])
    router.get(name, async () => new Content("text/javascript", await readFile(builtFile(name))));
  router.get("app.css", async () => new Content("text/css", await readFile(builtFile("app.css"))));
  router.get("events", () => events.stream);
  const closers: (() => unknown)[] = [];
  const isNested = inFolder && options.out !== undefined;
  const out = isNested ? await outputFolderOf(document.loaded.shot.name, options.out, true) : options.out;
  const studio: Studio = {
    options: { ...options, out },
    document,
    checker,
    get: router.get,
    post: router.post,
    upload: router.upload,
    push: events.push,
    onClose: (close) => closers.push(close),
  };
  for (const add of AREAS) add(studio);

  return {
    router,
    push: events.push,
    isIdle: async () => !(await readLockHolder(folderOf(studio))) && !events.hasPages && !document.state.unsaved,
    notes: document.state.offers.map(
      ({ name }) => `${name} holds edits that were never saved. The studio offers them back.`,
    ),
    visited,
    async close() {
      const closed = Promise.allSettled([checker.close(), ...closers.map(async (close) => close())]);
      // A change that was still waiting its turn will have started the checker again.
      return document.close().finally(() => Promise.all([closed, checker.close()]));
    },
  };
}
