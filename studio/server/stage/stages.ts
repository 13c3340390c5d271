// A stage is a shot that is kept archived for viewports. One follows the document, and panels may make up others.

import { dirname, join } from "node:path";
import type { Casting } from "../../../src/archive/casting.ts";
import { weakMemo } from "../../../src/core/memo.ts";
import { scratchFolder } from "../../../src/core/storage/scratch.ts";
import type { Draft } from "../../../src/shot/load.ts";
import { SHOT_VERSION } from "../../../src/shot/schema/shot.ts";
import { builtFile, type Studio } from "../studio.ts";
import type { StageFunctions } from "./background/stage.worker.ts";
import type { News } from "./messages.ts";
import { Thread } from "./thread.ts";

/** What has changed, or a file that is being read, which the document then watches. */
type Word = News | { readonly read: string };

export class Stage {
  readonly thread: Thread<StageFunctions, Word>;
  private readonly scratch = scratchFolder();
  private news: News = {};
  private shown = 0;

  constructor(
    private readonly studio: Studio,
    private readonly name: string,
  ) {
    const tell = ({ tracks, ...changes }: News): void => {
      this.news = { ...this.news, ...changes, tracks: (this.news.tracks ?? 0) + (tracks ?? 0) };
      studio.push(`stage/${name}`, this.news);
    };
    this.thread = new Thread(builtFile("stage.worker.js"), {
      workerData: studio.options.plugins ?? [],
      onNews: (word) => ("read" in word ? studio.document.follow([word.read]) : tell(word)),
      onDeath: (fault) => tell({ fault, work: undefined }),
    });
    studio.onClose(async () => {
      await this.thread.close();
      await this.scratch.remove();
    });
  }

  showDraft(draft: Draft, revision: number, casting?: Casting): void {
    const number = ++this.shown;
    // If the thread dies, that is news.
    this.thread.call("show", { folder: this.scratch.path, number, revision }, draft, casting).catch(() => undefined);
  }

  /** Shows a made-up shot, which names files as the document does. */
  show({ keys, casting }: { keys: object; casting?: Casting }): void {
    const file = join(dirname(this.studio.document.file), `studio ${this.name}.yaml`);
    const texts = { [file]: JSON.stringify({ version: SHOT_VERSION, ...keys }) };
    this.showDraft({ file, texts }, this.shown, casting);
  }
}

const stagesOn = weakMemo((_: Studio["document"]) => new Map<string, Stage>());

export const stagesOf = ({ document }: Studio): Map<string, Stage> => stagesOn(document);

export function stageNamed(studio: Studio, name: string): Stage {
  const all = stagesOf(studio);
  if (!all.has(name)) all.set(name, new Stage(studio, name));
  return all.get(name) as Stage;
}
