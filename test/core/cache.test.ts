import { existsSync, mkdirSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { cached, readCached } from "../../src/core/storage/cache.ts";
import { cacheEntries } from "../../src/core/storage/cache-budget.ts";
import { unpack } from "../../src/core/storage/pack.ts";
import { crowdfarm, scratch, writeShot } from "../support/workspace.ts";

afterEach(() => vi.unstubAllEnvs());

function newCache(bytes) {
  const folder = scratch();
  vi.stubEnv("CROWDFARM_CACHE", folder);
  vi.stubEnv("CROWDFARM_CACHE_GB", (bytes / 1e9).toFixed(9));
  return folder;
}

function plant(folder, path, bytes, hoursOld) {
  const [file, then] = [join(folder, path), new Date(Date.now() - hoursOld * 3600_000)];
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, Buffer.alloc(bytes));
  utimesSync(file, then, then);
  return file;
}

const store = (number) => cached("clip", number, () => new Uint8Array(10_000).fill(number));
const hash = (digit) => digit.repeat(32);

test("the least recently used entry goes first, and reading is a use", async () => {
  const folder = newCache(35_000);
  for (const number of [1, 2, 3]) {
    await store(number);
    const [{ file }] = await cacheEntries(folder);
    utimesSync(file, 1000 * number, 1000 * number);
  }
  await store(1);
  await store(4);
  const kept = await Promise.all([1, 2, 3, 4].map(async (number) => Boolean(await readCached("clip", number))));
  expect(kept).toEqual([true, false, true, true]);
});

test("other code's entries, simulations and abandoned drafts go too, but no live draft and no stranger's file", async () => {
  const folder = newCache(12_000);
  const gone = [`kit/${hash("a")}`, `simulations/${hash("b")}`, `own/.${hash("c")}.12345678.partial`].map((path) =>
    plant(folder, path, 5000, 2),
  );
  const spared = [
    plant(folder, `own/.${hash("d")}.12345678.partial`, 5000, 0.1),
    plant(folder, "kit/notes.txt", 5000, 9),
    plant(folder, `mine/${hash("e")}`, 5000, 9),
  ];
  await store(1);
  expect(gone.filter(existsSync)).toEqual([]);
  expect((await crowdfarm(["cache", "--clear"])).status).toBe(0);
  expect(spared.filter(existsSync)).toEqual(spared);
  expect(readdirSync(join(folder, "clip"))).toEqual([]);
});

test("results stay right while other processes trim and clear the cache", async () => {
  const folder = newCache(55_000);
  let running = true;
  const others = Promise.all(["--clear", "--trim", "--clear"].map((flag) => crowdfarm(["cache", flag]))).finally(() => {
    running = false;
  });
  const numbers = [1, 2, 3, 4, 5, 6, 7, 8];
  while (running) {
    const results = await Promise.all(numbers.map(store));
    expect(results.map((packed) => unpack(packed)[9999])).toEqual(numbers);
  }
  expect((await others).map(({ status, stderr }) => [status, stderr])).toEqual(Array(3).fill([0, ""]));
  await store(9);
  expect((await cacheEntries(folder)).length).toBeLessThanOrEqual(5);
});

test("the command shows the cache without changing it, and trims it on request", async () => {
  const folder = newCache(2.5e6);
  const files = ["kit/a", "kit/b", "clip/c"].map((path, age) => plant(folder, path.replace(/.$/, hash), 1e6, age));
  expect((await crowdfarm(["cache"])).stdout).toMatch(/3\.0 MB of 2\.5 MB\n.*parts and textures +2\.0 MB +2 entries/);
  expect(JSON.parse((await crowdfarm(["cache", "--trim", "--json"])).stdout)).toMatchObject({
    folder,
    budget: 2.5e6,
    bytes: 2e6,
    removed: { entries: 1, bytes: 1e6 },
  });
  expect(files.map(existsSync)).toEqual([true, true, false]);
});

test("a budget that is not a number above 0 is refused by name", async () => {
  for (const [budget, words] of [
    ["5GB", ["cache"]],
    ["0", ["cache"]],
    ["-1", ["archive", writeShot(scratch(), { crowds: { a: { place: { points: [[0, 0]] } } } }), "--out", scratch()]],
  ])
    expect(await crowdfarm(words, { env: { CROWDFARM_CACHE_GB: budget } })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`CROWDFARM_CACHE_GB is "${budget}"`),
    });
});
