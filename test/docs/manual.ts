import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const PAGES = [
  "README.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => join("docs", name)),
];

export const proseOf = (page) => readFileSync(page, "utf8").replace(/^ *```[\s\S]*?^ *```/gm, "");

/** The text of each `span` of code in the prose. */
export const spansOf = (page) => [...proseOf(page).matchAll(/`([^`]+)`/g)].map(([, span]) => span.replace(/\s+/g, " "));
