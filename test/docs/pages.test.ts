import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { PAGES, proseOf, spansOf } from "./manual.ts";

const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every link in the manual leads somewhere", () => {
  const broken = PAGES.flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test("the README lists every page", () => {
  expect(PAGES.slice(1).filter((page) => !proseOf("README.md").includes(`(${page})`))).toEqual([]);
});

test("every file of the source that the manual names is there", () => {
  const isSource = (span) => /^(src|farm|cli|studio|scripts|test|tables)\/[a-z\d./-]*$/.test(span);
  expect(PAGES.flatMap(spansOf).filter(isSource).length).toBeGreaterThan(20);
  const lost = PAGES.flatMap((page) =>
    spansOf(page).flatMap((span) => (isSource(span) && !existsSync(span) ? `${page}: ${span}` : [])),
  );
  expect(lost).toEqual([]);
});

test("every message that the troubleshooting page quotes is one that the product has", () => {
  const source = ["src", "farm", "cli", "studio/server", "bin"]
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .flatMap((file) => (/\.[jt]s$/.test(file) ? readFileSync(file, "utf8") : []))
    .join();
  const quotes = [...proseOf("docs/troubleshooting.md").matchAll(/"([^"]+)"/g)].flatMap(([, quote]) =>
    quote.split("…"),
  );
  expect(quotes.length).toBeGreaterThan(20);
  expect(quotes.filter((words) => !source.includes(words.trim()))).toEqual([]);
});

test("NOTICE names every package that is bundled", () => {
  const named = readFileSync("NOTICE", "utf8").split(/[\s,]+/);
  const lines = readFileSync("dist/LICENSES.txt", "utf8").split("\n");
  const bundled = lines.filter((line) => /^[@a-z]\S*$/.test(line) && existsSync(join("node_modules", line)));
  expect(bundled).toContain("three");
  expect(bundled.filter((name) => !named.includes(name))).toEqual([]);
});
