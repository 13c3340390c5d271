// Under a plan: a bar of states over time for each of a few agents.
import { escapeXml, type Labels } from "./labels.ts";
import { group } from "./svg.ts";

export interface StateChange {
  readonly frame: number;
  readonly state: string;
  readonly cause: string;
}

export interface StateBars {
  readonly frames: readonly [first: number, last: number];
  readonly agents: readonly { readonly id: string; readonly changes: readonly StateChange[] }[];
}

const COLOURS = ["#8dd3c7", "#fdb462", "#bebada", "#b3de69", "#80b1d3", "#fccde5", "#ffed6f", "#d9d9d9"];
const ROW_PIXELS = 38;
const BAR_PIXELS = 18;
const PADDING_PIXELS = 10;

/** Each bar has its states' names in it, and under them the frame and cause of each change, as far as there is room. */
export function drawStateBars(
  labels: Labels,
  top: number,
  width: number,
  { frames: [first, last], agents }: StateBars,
): { svg: string; bottom: number } {
  const states = [...new Set(agents.flatMap(({ changes }) => changes.map(({ state }) => state)))];
  const left = 2 * PADDING_PIXELS + Math.max(0, ...agents.map(({ id }) => labels.widthOf(id, 13)));
  const columnOf = (frame: number): number =>
    left + ((width - PADDING_PIXELS - left) * (Math.max(frame, first) - first)) / (last + 1 - first);
  const rows = agents.map(({ id, changes }, row) => {
    const y = top + row * ROW_PIXELS;
    const spans = changes.map(({ frame, state, cause }, index) => {
      const x = columnOf(frame);
      const pixels = columnOf(changes[index + 1]?.frame ?? last + 1) - x;
      const fitting = (size: number, ...texts: string[]): string =>
        texts.find((text) => labels.widthOf(text, size) < pixels - 6) ?? "";
      if (pixels <= 0) return "";
      const color = COLOURS[states.indexOf(state) % COLOURS.length];
      return [
        `<rect x="${x.toFixed(1)}" y="${y}" width="${pixels.toFixed(1)}" height="${BAR_PIXELS}" fill="${color}" stroke="#fff">`,
        `<title>${escapeXml(`${frame} ${state}: ${cause}`)}</title></rect>`,
        labels.write(fitting(13, state), x + 4, y + 14, { size: 13 }),
        labels.write(fitting(11, `${frame}: ${cause}`, `${frame}`), x + 4, y + BAR_PIXELS + 12, {
          size: 11,
          color: "#555",
        }),
      ].join("");
    });
    return labels.write(id, PADDING_PIXELS, y + 14, { size: 13 }) + spans.join("");
  });
  return { svg: group("states", rows), bottom: top + agents.length * ROW_PIXELS };
}
