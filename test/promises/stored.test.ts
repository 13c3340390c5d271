// What users stored with a release opens whole in every later one. Nothing in `samples/` is ever changed or made again.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { archiveShot, placements, prepared, renderShot } from "../../farm/operations.ts";
import { Troupe } from "../../src/archive/troupe.ts";
import { select } from "../../src/export/selection.ts";
import { Drawer } from "../../src/render/browser/drawer.ts";
import { readFrame } from "../../src/render/frames/frame-file.ts";
import { loadSet } from "../../src/scene/set.ts";
import { loadShot } from "../../src/shot/load.ts";
import { crowdfarm, hashesIn, scratch } from "../support/workspace.ts";

const SAMPLES = "test/promises/samples";
const SECONDS = [0, 0.25, 2];
const millimetres = (metres) => Math.round(1000 * metres) + 0;

const drawer = new Drawer();
afterAll(() => drawer.close());

function copyOf(release) {
  const folder = scratch();
  cpSync(join(SAMPLES, release), folder, { recursive: true });
  return folder;
}

/** By ID: who each agent of an archive is, and where they are at a few times. */
async function agentsIn(loaded, archive) {
  const { staging } = (await prepared(loaded, {})).job;
  const troupe = await Troupe.open(archive, { ...staging, ground: (await loadSet(staging.set)).ground });
  const { agents } = await select(troupe, undefined, 0);
  return Object.fromEntries(
    agents.map(({ id, batch, agent }) => {
      const path = SECONDS.map((seconds) =>
        [0, 2].map((axis) => millimetres(batch.curves.valueAt(agent, axis, seconds))),
      );
      return [id, { path, features: troupe.featuresOf(batch, agent) }];
    }),
  );
}

/** A feature that a later release adds may be there too. */
const near = (agents) =>
  Object.fromEntries(
    Object.entries(agents).map(([id, { path, features }]) => [
      id,
      {
        path: path.map((place) => place.map((value) => expect.closeTo(value, -0.7))),
        features: expect.objectContaining(features),
      },
    ]),
  );

describe.each(readdirSync(SAMPLES))("the files of format %s", (release) => {
  const file = join(SAMPLES, release, "agents.json");
  const expected = () => JSON.parse(readFileSync(file, "utf8"));

  test("the archive gives the same agents on the same paths", async () => {
    const folder = copyOf(release);
    const agents = await agentsIn(await loadShot(join(folder, "kept.yaml")), join(folder, "kept/archive/kept"));
    expect(agents).toEqual(near(expected()));
  });

  test("the shot, with its look, tables, library and frozen paths, gives them again, with no warning", async () => {
    const [folder, warnings] = [copyOf(release), []];
    const loaded = await loadShot(join(folder, "kept.yaml"));
    const archive = await archiveShot(loaded, { out: scratch(), onWarning: (warning) => warnings.push(warning) });
    expect(await agentsIn(loaded, archive.folder)).toEqual(near(expected()));
    expect((await placements(loaded, {})).length).toBe(Object.keys(expected()).length);
    expect(warnings).toEqual([]);
  });

  test.each(["png", "exr"])("a %s frame is whole, and is brought up to date in place", async (format) => {
    const folder = copyOf(release);
    expect((await readFrame(join(folder, `kept/frames/kept.1001.${format}`))).state).toBe("whole");
    const [loaded, fresh] = [await loadShot(join(folder, "kept.yaml")), scratch()];
    const frameIn = async (out) => {
      await renderShot(loaded, { out, frames: 1001, format, movie: false }, drawer);
      return readFileSync(join(out, `frames/kept.1001.${format}`));
    };
    expect((await frameIn(join(folder, "kept"))).equals(await frameIn(fresh))).toBe(true);
  });
});

describe("a newer format is refused by name, and left as it is", () => {
  const stating = (text) => text.toString().replace(/("?version"?: ?)1\b/, (_, key) => `${key}99`);
  test.each([
    ["kept.yaml", stating],
    ["tables.yaml", stating],
    ["kept.frozen.json", stating],
    ["library/snapshots/v001/tables.yaml", stating],
    ["library/characters/florist/v001/entry.yaml", stating],
    ["library/characters/florist/v001/top.yaml", stating],
    ["kept/archive/kept/index.cfa", (bytes) => bytes.fill(99, 4, 5)],
  ])("%s", async (name, newer) => {
    const folder = copyOf("1");
    writeFileSync(join(folder, name), newer(readFileSync(join(folder, name))));
    const before = [readFileSync(join(folder, name)), hashesIn(join(folder, "kept/archive/kept"))];
    const { status, stderr } = await crowdfarm(["archive", "kept.yaml", "--out", "kept"], { cwd: folder });
    expect(stderr).toMatch(/format 99, and this crowdfarm reads format 1\. Update crowdfarm/);
    expect(stderr).toContain(name.split("/").at(-1));
    expect(status).toBe(2);
    expect([readFileSync(join(folder, name)), hashesIn(join(folder, "kept/archive/kept"))]).toEqual(before);
  });
});
