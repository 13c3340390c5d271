import { basename, join } from "node:path";
import PQueue from "p-queue";
import * as z from "zod";
import { listShots } from "../../src/shot/folder.ts";
import type { FolderShots } from "../protocol/document.ts";
import { HttpError } from "./faults.ts";
import { hasToken } from "./http/guards.ts";
import { openSession, type Session } from "./session.ts";
import type { StudioOptions } from "./studio.ts";

/** Each open shot has threads of its own. Past this many, those that nobody is using are closed. */
const MAX_OPEN = 3;
const SHOT_ADDRESS = /^\/[^/]*\/shot-(\d+)\//;

/** The shots of a folder, each at an address of its own, and opened when it is first asked for. */
export class FolderSessions {
  /** A shot's place in this list is in its address, so the list only grows. */
  private readonly files: string[] = [];
  private readonly open = new Map<number, Session>();
  private readonly turns = new PQueue({ concurrency: 1 });

  constructor(
    private readonly folder: string,
    private readonly token: string,
    private readonly options: StudioOptions,
  ) {}

  private rootOf(index: number): string {
    return index === 0 ? this.token : `${this.token}/shot-${index}`;
  }

  private async list(): Promise<string[]> {
    const files = (await listShots([this.folder])).map(({ file }) => basename(file));
    this.files.push(...files.filter((file) => !this.files.includes(file)));
    return files;
  }

  private async closeIdle(): Promise<void> {
    for (const [index, session] of this.open)
      if (index > 0 && this.open.size >= MAX_OPEN && (await session.isIdle())) {
        this.open.delete(index);
        await session.close();
      }
  }

  private async start(index: number): Promise<Session> {
    await this.closeIdle();
    const files = await this.list();
    const current = this.files[index];
    const session = await openSession(join(this.folder, current), this.rootOf(index), this.options, true);
    session.push("shots", { files, current } satisfies FolderShots);
    session.router.post("shots/open", z.object({ file: z.string() }), async ({ file }) => {
      if (!(await this.list()).includes(file)) throw new HttpError(404, `The folder has no shot called "${file}".`);
      const wanted = this.files.indexOf(file);
      await this.sessionOf(wanted);
      return `/${this.rootOf(wanted)}/`;
    });
    this.open.set(index, session);
    return session;
  }

  async sessionOf(index: number): Promise<Session> {
    return this.open.get(index) ?? this.turns.add(async () => this.open.get(index) ?? this.start(index));
  }

  /** A request that lacks the token opens nothing. The first shot's router refuses it. */
  sessionFor(url = ""): Promise<Session> {
    const index = Number(SHOT_ADDRESS.exec(url)?.[1] ?? 0);
    const isKnown = index < this.files.length && hasToken(url, this.token);
    return this.sessionOf(isKnown ? index : 0).catch(() => this.sessionOf(0));
  }

  async close(): Promise<string[]> {
    await this.turns.onIdle();
    return (await Promise.all([...this.open.values()].map((session) => session.close()))).flat();
  }
}
