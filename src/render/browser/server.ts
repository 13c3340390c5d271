import { randomUUID } from "node:crypto";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf } from "../../core/errors.ts";

/** Answers a path below the page's own, such as `kit/tables`. */
export type Routes = (path: string, body: Buffer) => Promise<Uint8Array | string> | Uint8Array | string;

export interface PageServer {
  readonly address: string;
  close(): void;
}

const PAGE = '<!doctype html><link rel="icon" href="data:,"><script type="module" src="page.js"></script>';

async function bodyOf(request: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of request) chunks.push(chunk);
  return Buffer.concat(chunks);
}

/** Serves the page on loopback, under a secret, since other users of the machine can reach the port. */
export async function servePage(script: Uint8Array | string, routes: Routes): Promise<PageServer> {
  const root = `/${randomUUID()}/`;
  const server: Server = createServer(async (request, response) => {
    if (!request.url?.startsWith(root)) return void response.writeHead(404).end();
    const path = request.url.slice(root.length);
    try {
      const content = path === "" ? PAGE : path === "page.js" ? script : await routes(path, await bodyOf(request));
      const type = path === "" ? "text/html" : path === "page.js" ? "text/javascript" : "application/octet-stream";
      response.writeHead(200, { "content-type": `${type}; charset=utf-8`, "cache-control": "no-store" }).end(content);
    } catch (error) {
      response.writeHead(500).end(messageOf(error));
    }
  });
  // Baking can hold the thread past any idle limit, and a connection closed under a request fails it.
  Object.assign(server, { keepAliveTimeout: 0, requestTimeout: 0, headersTimeout: 0 });
  await new Promise<void>((resolve, reject) => server.once("error", reject).listen(0, "127.0.0.1", resolve));
  return {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}${root}`,
    close: () => server.close().closeAllConnections(),
  };
}
