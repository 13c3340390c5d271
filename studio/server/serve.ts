import { randomBytes } from "node:crypto";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { findFarmAddress } from "../../farm/queue/address.ts";
import { codeOf, WorkError } from "../../src/core/errors.ts";
import { isFolder } from "../../src/shot/folder.ts";
import { FolderSessions } from "./folder-sessions.ts";
import { openSession } from "./session.ts";
import type { StudioOptions } from "./studio.ts";

export interface RunningStudio {
  readonly address: string;
  /** What the user should be told at the start. */
  readonly notes: readonly string[];
  /** Resolves once a browser has asked for the page. */
  readonly visited: Promise<void>;
  /** Gives what the user should be told. */
  close(): Promise<string[]>;
}

/** Serves the studio for one shot or a folder of them, on loopback and under a random token. */
export async function serveStudio(place: string, options: StudioOptions = {}): Promise<RunningStudio> {
  const { port = 0 } = options;
  // A faulty address is refused before anything is started.
  findFarmAddress(options.farm);
  const token = randomBytes(18).toString("base64url");
  const folder = (await isFolder(place)) ? new FolderSessions(place, token, options) : undefined;
  const first = await (folder?.sessionOf(0) ?? openSession(place, token, options));
  const server = createServer(async (request, response) => {
    const { router } = folder ? await folder.sessionFor(request.url) : first;
    await router.serve(request, response);
  });
  // Baking can hold the thread past any idle limit, and a connection closed under a request fails it.
  server.keepAliveTimeout = 0;
  // A large import can outlast any limit on a request.
  server.requestTimeout = 0;
  await new Promise<void>((resolve, reject) => server.once("error", reject).listen(port, "127.0.0.1", resolve)).catch(
    async (error) => {
      await first.close();
      const cause = codeOf(error) === "EADDRINUSE" ? "is in use" : `cannot be opened (${codeOf(error)})`;
      throw new WorkError(`Port ${port} ${cause}.`, "Choose another, or leave out --port.");
    },
  );
  return {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}/`,
    notes: first.notes,
    visited: first.visited,
    close() {
      server.close().closeAllConnections();
      return (folder ?? first).close();
    },
  };
}
