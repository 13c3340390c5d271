// What the kit, the tables and the library offer.
import { effect, signal } from "@preact/signals";
import type { CastForm } from "../../server/cast/form.ts";
import type { Shelved } from "../../server/cast/shelf.ts";
import { revision } from "../shell/document.ts";
import { call } from "../shell/server.ts";

export const castForm = signal<CastForm>();
export const shelf = signal<readonly Shelved[]>();

const SETTLE_MILLISECONDS = 600;

/** Whatever keeps these from loading also keeps the character from being fitted, and is shown there. */
export async function takeStock(): Promise<void> {
  const [form, library] = await Promise.allSettled([call<CastForm>("cast/form"), call<Shelved[]>("cast/library")]);
  if (form.status === "fulfilled") castForm.value = form.value;
  if (library.status === "fulfilled") shelf.value = library.value;
}

/** Takes stock now, whenever the shot has come to rest, and on coming back to the window. Returns a function that stops it. */
export function keepStock(): () => void {
  const opening = revision.peek();
  addEventListener("focus", takeStock);
  const stop = effect(() => {
    const timer = setTimeout(takeStock, revision.value === opening ? 0 : SETTLE_MILLISECONDS);
    return () => clearTimeout(timer);
  });
  return () => {
    removeEventListener("focus", takeStock);
    stop();
  };
}
