import { output } from "./state.ts";

/** They are held compressed, and the browser decodes those that it draws. */
const MOST_HELD = 400;

const held = new Map<string, Promise<HTMLImageElement | undefined>>();

/** The frame as it is on disk now, if it is there. */
export function pictureOf(frame: number): Promise<HTMLImageElement | undefined> {
  const version = output.peek()?.versions[frame];
  if (version === undefined) return Promise.resolve(undefined);
  const src = `render/frame/${frame}?${version}`;
  const picture =
    held.get(src) ??
    new Promise((resolve) => {
      const image: HTMLImageElement = Object.assign(new Image(), {
        src,
        onload: () => resolve(image),
        onerror: () => resolve(undefined),
      });
    });
  held.delete(src);
  if (held.set(src, picture).size > MOST_HELD) held.delete(held.keys().next().value as string);
  return picture;
}
