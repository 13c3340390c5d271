import * as z from "zod";
import { CONFLICT_SIDES, type Patch } from "../../protocol/document.ts";
import type { Studio } from "../studio.ts";
import { listSources } from "./shared/overrides.ts";

const path = z
  .array(z.union([z.string(), z.int().min(0)]))
  .min(1)
  .max(32);

export const patchList: z.ZodType<Patch[]> = z.array(
  z.union([
    z.object({ op: z.enum(["set", "append"]), path, value: z.json() }),
    z.object({ op: z.literal("rename"), path, value: z.string() }),
    z.object({ op: z.literal("delete"), path }),
  ]),
);

export function addDocumentRoutes({ document, get, post, push }: Studio): void {
  const change = <Body>(name: string, schema: z.ZodType<Body>, act: (body: Body) => Promise<unknown>): void =>
    post(`document/${name}`, schema, (body) => act(body).then(() => document.state));

  change("edit", z.object({ label: z.string(), patches: patchList, gesture: z.string().optional() }), (body) =>
    document.edit(body.label, body.patches, body.gesture),
  );
  get("document", () => document.state);
  get("document/sources", () => listSources(document.loaded.merged));
  change("share", z.object({ paths: z.array(path) }), ({ paths }) => document.share(paths));
  change("revert", z.object({ paths: z.array(path) }), ({ paths }) => document.revert(paths));
  change("undo", z.unknown(), () => document.step(-1));
  change("redo", z.unknown(), () => document.step(1));
  change("look-file", z.object({ name: z.string() }), ({ name }) => document.moveLook(name));
  post("document/resolve", z.object({ file: z.string(), keep: z.enum(CONFLICT_SIDES) }), ({ file, keep }) =>
    document.resolveConflict(file, keep),
  );
  change("offer", z.object({ id: z.string(), restore: z.boolean() }), ({ id, restore }) =>
    document.answerOffer(id, restore),
  );
  change("save", z.unknown(), () => document.save());

  push("document", document.state);
  document.onState((state) => push("document", state));
}
