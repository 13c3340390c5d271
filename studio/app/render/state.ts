import { computed, signal } from "@preact/signals";
import { parseFrames } from "../../../src/core/time.ts";
import type { Quality } from "../../../src/render/staging.ts";
import { type Choices, isUnfinished, type Jobs, type Output, type Survey } from "../../rendering.ts";
import { change, shot } from "../shell/document.ts";
import { complain } from "../shell/notices.ts";
import { call, pushed } from "../shell/server.ts";

export const jobs = pushed<Jobs>("jobs");
export const output = pushed<Output>("output");
export const survey = pushed<Survey>("survey");

export const quality = signal<Quality>("preview");
/** In place of the cut, unless it is empty. */
export const someFrames = signal("");
export const onFarm = signal(false);
/** The user is being asked whether frames of another kind may be replaced. */
export const isAsking = signal(false);

export const choices = computed((): Choices => ({ quality: quality.value, frames: someFrames.value || undefined }));
export const askedFrames = computed(() => parseFrames(someFrames.value || shot.value.frames) as number[]);
export const ownJob = computed(() => jobs.value?.jobs.find((job) => job.isOwn && isUnfinished(job)));

export async function startRender(force = false): Promise<void> {
  isAsking.value = !force && survey.value?.replaces !== undefined;
  // Saving waits for the edits that are on their way.
  if (!isAsking.value && (await change("save")))
    await call("render/start", { ...choices.value, onFarm: onFarm.value, force }).catch(complain);
}
