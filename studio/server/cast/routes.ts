import * as z from "zod";
import { lineUp } from "../../../farm/kit/line-up.ts";
import { publishSubject } from "../../../farm/kit/publish.ts";
import { STEPS, stepsOf } from "../../../farm/kit/steps.ts";
import { libraryOf, Stock } from "../../../farm/kit/stock.ts";
import { type Subject, subjectsOf } from "../../../farm/kit/subjects.ts";
import type { Features } from "../../../src/character/features.ts";
import { name, seed } from "../../../src/shot/schema/values.ts";
import { patchList } from "../document/routes.ts";
import { Content } from "../http/router.ts";
import { stageNamed } from "../stage/stages.ts";
import type { Studio } from "../studio.ts";
import { castForm } from "./form.ts";
import { room, roomKeys, standingPlace } from "./room.ts";
import { shelfOf, thumbnailOf } from "./shelf.ts";

const trying = patchList.refine(
  (patches) => patches.every(({ path }) => path[0] === "characters"),
  "Only characters can be tried.",
);

/** A character of the shot, as it would be after `trying`, which the document checks as it would an edit. */
const who = z.object({
  name,
  seeds: z.array(seed).min(1).max(12),
  trying,
});
export type Who = z.infer<typeof who>;

/** Someone in the fitting room, and where they stand. */
export interface Fitted {
  readonly features: Features;
  readonly x: number;
}

const publishing = who.extend({
  as: z.string(),
  note: z.string().max(500).optional(),
  only: z.array(z.string()).optional(),
});

export function addCastRoutes(studio: Studio): void {
  const { document, get, post } = studio;
  const subjectsFor = async ({ name, seeds, trying }: Who): Promise<Subject[]> =>
    subjectsOf(trying.length > 0 ? await document.preview(trying) : document.loaded, { who: [name], seeds });

  get("cast/form", async () => castForm(document.loaded, await Stock.of(document.loaded)));
  post("cast/fit", who.extend(room.shape), async (body): Promise<Fitted[]> => {
    const subjects = await subjectsFor(body);
    stageNamed(studio, "cast").show({
      keys: roomKeys(document.loaded, subjects.length, body),
      casting: await lineUp(subjects),
    });
    return subjects.map(({ features }, who) => ({ features, x: standingPlace(who, subjects.length) }));
  });
  // The document checks only a change's form. One that the kit cannot build is refused too, unless it could not before.
  post(
    "document/character",
    z.object({ label: z.string(), name, patches: trying }),
    async ({ label, name, patches }) => {
      const builds = (changes: Who["trying"]): Promise<unknown> => subjectsFor({ name, seeds: [1], trying: changes });
      await builds(patches).catch(async (error) => {
        const wasSound =
          !Object.hasOwn(document.loaded.shot.characters, name) || (await builds([]).then(Boolean, () => false));
        if (wasSound) throw error;
      });
      await document.edit(label, patches);
      return document.state;
    },
  );
  post("cast/steps", who, async (body) => stepsOf((await subjectsFor(body))[0], STEPS));

  get("cast/library", () => shelfOf(libraryOf(document.loaded)));
  get(
    "cast/thumbnail/",
    async ({ rest }) => new Content("image/png", await thumbnailOf(libraryOf(document.loaded), rest)),
  );
  post("cast/publish", publishing, async (body, { signal }) => {
    const [subject] = await subjectsFor(body);
    return publishSubject(libraryOf(document.loaded), subject, body.as, { note: body.note, only: body.only, signal });
  });
}
