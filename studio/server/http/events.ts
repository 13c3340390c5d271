import type { ServerResponse } from "node:http";
import { Streamed } from "./router.ts";

/** Server-sent events. Each is a state, not a step: a page gets the latest of each name, however late or slow it is. */
export class Events {
  private readonly latest = new Map<string, string>();
  /** With the names that each has yet to be sent. */
  private readonly pages = new Map<ServerResponse, Set<string>>();

  constructor(private readonly reword: (data: unknown) => unknown) {}

  readonly push = (name: string, data: unknown): void => {
    const message = `data: ${JSON.stringify([name, this.reword(data) ?? null])}\n\n`;
    if (this.latest.get(name) === message) return;
    this.latest.set(name, message);
    for (const [page, unsent] of this.pages) {
      unsent.add(name);
      this.flush(page);
    }
  };

  get hasPages(): boolean {
    return this.pages.size > 0;
  }

  private flush(page: ServerResponse): void {
    const unsent = this.pages.get(page);
    for (const name of unsent ?? []) {
      if (page.writableNeedDrain) return;
      unsent?.delete(name);
      page.write(this.latest.get(name));
    }
  }

  readonly stream = new Streamed((page) => {
    page.writeHead(200, { "content-type": "text/event-stream" }).write("retry: 1000\n\n");
    this.pages.set(page, new Set(this.latest.keys()));
    page.on("drain", () => this.flush(page)).once("close", () => this.pages.delete(page));
    this.flush(page);
  });
}
