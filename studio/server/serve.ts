import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { namedFarm } from "../../farm/queue/address.ts";
import { codeOf, WorkError } from "../../src/core/errors.ts";
import { AREAS } from "./areas.ts";
import { ShotDocument } from "./document/document.ts";
import { Events } from "./http/events.ts";
import { Content, Router } from "./http/router.ts";
import { builtFile, type StudioOptions } from "./studio.ts";

export interface Serving {
  readonly address: string;
  /** Gives what the user should be told. */
  close(): Promise<string[]>;
}

const PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><title>crowdfarm</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="dark">
<link rel="icon" href="data:,"><link rel="stylesheet" href="app.css"><script type="module" src="app.js"></script>`;

/** Serves the studio for one shot, on loopback and under a random token. */
export async function serveStudio(file: string, options: StudioOptions = {}): Promise<Serving> {
  const { port = 0 } = options;
  // A faulty address is refused before anything is started.
  namedFarm(options.farm);
  const [token, document] = [randomBytes(18).toString("base64url"), await ShotDocument.open(file)];
  const [router, events] = [new Router(token), new Events()];
  const server = createServer((request, response) => router.serve(request, response));
  // Baking can hold the thread past any idle limit, and a connection closed under a request fails it.
  server.keepAliveTimeout = 0;
  await new Promise<void>((resolve, reject) => server.once("error", reject).listen(port, "127.0.0.1", resolve)).catch(
    async (error) => {
      await document.close();
      const cause = codeOf(error) === "EADDRINUSE" ? "is in use" : `cannot be opened (${codeOf(error)})`;
      throw new WorkError(`Port ${port} ${cause}.`, "Choose another, or leave out --port.");
    },
  );

  router.get("", () => new Content("text/html", PAGE));
  router.get("app.js", async () => new Content("text/javascript", await readFile(builtFile("app.js"))));
  router.get("app.css", async () => new Content("text/css", await readFile(builtFile("app.css"))));
  router.get("events", () => events.stream);
  const closers: (() => unknown)[] = [];
  for (const add of AREAS)
    add({
      options,
      document,
      get: router.get,
      post: router.post,
      push: events.push,
      onClose: (close) => closers.push(close),
    });

  return {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}/`,
    async close() {
      server.close().closeAllConnections();
      await Promise.allSettled(closers.map(async (close) => close()));
      return document.close();
    },
  };
}
