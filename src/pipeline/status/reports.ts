// The status of many shots as a spreadsheet, and as one page that needs no other file.

import Papa from "papaparse";
import { counted } from "../../core/text.ts";
import { formatSeconds } from "../../core/time-left.ts";
import { labelOfVersion } from "../versions/record.ts";
import type { ShotStatus, StatusRow } from "./status.ts";

const COLUMNS = "name state quality frames rendered tiles stale seconds movie approved date note reasons file".split(
  " ",
);
const STATES = ["approved", "rendered", "stale", "unrendered", "error"] as const;

/** A spreadsheet would run a cell that begins so. The library's own pattern misses text of several lines. */
const FORMULA = /^\s*[=+\-@]|^[\t\r]/;

export function formatStatusCsv(rows: readonly StatusRow[]): string {
  const data = rows.map(({ status }) => ({
    ...status,
    reasons: status.state === "error" ? status.error : status.reasons.join("; "),
  }));
  // Without the mark, Excel reads UTF-8 as the system's code page.
  return `\ufeff${Papa.unparse({ fields: COLUMNS, data }, { escapeFormulae: FORMULA })}\r\n`;
}

export function describeCost({ stale, tiles, seconds }: Pick<ShotStatus, "stale" | "tiles" | "seconds">): string {
  const time = seconds === null ? "" : `, about ${formatSeconds(seconds)}`;
  return `${stale.toLocaleString("en-US")} of ${counted(tiles, "tile")} to draw${time}`;
}

/** Such as "30 shots: 12 approved, 18 stale. 410 of 9,000 tiles to draw, about 2 min 5 s." */
export function summariseStatus(rows: readonly StatusRow[]): string {
  const judged = rows.flatMap(({ status }) => (status.state === "error" ? [] : status));
  const counts = STATES.flatMap((state) => {
    const { length } = rows.filter(({ status }) => status.state === state);
    return length > 0 ? `${length} ${state === "error" ? "in error" : state}` : [];
  });
  const sum = (key: "stale" | "tiles" | "seconds"): number => judged.reduce((all, each) => all + (each[key] ?? 0), 0);
  const seconds = judged.some((each) => each.seconds === null) ? null : sum("seconds");
  const cost = sum("stale") > 0 ? ` ${describeCost({ stale: sum("stale"), tiles: sum("tiles"), seconds })}.` : "";
  return `${counted(rows.length, "shot")}${counts.length > 0 ? ": " : ""}${counts.join(", ")}.${cost}`;
}

const asText = (text: unknown): string => String(text).replace(/[&<>"']/g, (letter) => `&#${letter.charCodeAt(0)};`);

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif; --quiet: #7a7f88; --line: #8884 }
body { margin: 2rem auto; padding: 0 1.5rem; max-width: 75rem }
h1 { margin: 0; font-size: 1.5rem }
p { margin: 0.15rem 0 }
table { width: 100%; margin-top: 1.5rem; border-collapse: collapse; table-layout: fixed }
thead th { color: var(--quiet); font-size: 0.85rem; font-weight: 500 }
th, td { padding: 0.6rem 0.75rem 0.6rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top }
th, td { overflow-wrap: anywhere; white-space: pre-line }
tr { break-inside: avoid }
img, .blank { display: block; width: 200px; border-radius: 4px }
.blank { height: 112px; background: var(--line) }
.quiet { color: var(--quiet); font-size: 0.9rem; font-weight: 400 }
.state { padding: 0.1rem 0.6rem; border-radius: 1rem; color: #fff; font-size: 0.85rem; print-color-adjust: exact }
.approved { background: #1d7a43 } .rendered { background: #2563b0 } .stale { background: #a85b00 }
.unrendered { background: #666c75 } .error { background: #b3261e }`;

const paragraph = (text: unknown, isQuiet = false): string =>
  `<p${isQuiet ? ' class="quiet"' : ""}>${asText(text)}</p>`;

function cellsOf(status: ShotStatus): string[] {
  const { frames, rendered, quality, movie, stale, reasons, approved, date = "", note, state } = status;
  const version = approved === null ? [] : [paragraph(`${labelOfVersion(approved)}, ${date.slice(0, 10)}`)];
  if (note) version.push(paragraph(note));
  if (approved !== null && state !== "approved") version.push(paragraph("The work has moved on since.", true));
  return [
    paragraph(`${rendered} of ${frames}`) + paragraph(`${quality}, movie ${movie}`, true),
    stale > 0 ? paragraph(describeCost(status)) + reasons.map((reason) => paragraph(reason, true)).join("") : "",
    version.join(""),
  ];
}

function tableRow({ status, thumbnail }: StatusRow): string {
  const picture = thumbnail
    ? `<img alt="" src="data:image/jpeg;base64,${thumbnail.toString("base64")}">`
    : '<div class="blank"></div>';
  const facts = status.state === "error" ? ["", paragraph(status.error), ""] : cellsOf(status);
  const cells = [`<span class="state ${status.state}">${status.state}</span>`, ...facts];
  return `<tr><td>${picture}</td><th scope="row">${asText(status.name)}</th>${cells.map((cell) => `<td>${cell}</td>`).join("")}</tr>`;
}

export function formatStatusPage(rows: readonly StatusRow[], date: Date): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=1000">
<title>Crowd status</title>
<style>${STYLE}</style>
<h1>Crowd status</h1>
${paragraph(summariseStatus(rows))}
${paragraph(`${date.toISOString().slice(0, 16).replace("T", " ")} UTC`, true)}
<table>
<thead><tr><th style="width: 208px"></th><th style="width: 13%">Shot</th><th style="width: 6.5rem">State</th><th style="width: 14%">Frames</th><th>To redraw</th><th style="width: 19%">Approved</th></tr></thead>
<tbody>
${rows.map(tableRow).join("\n")}
</tbody>
</table>
</html>
`;
}
