import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { REQUEST_BYTES } from "../../../studio/server/http/guards.ts";
import { builtInBvh, crowdfarm, scratch, write, writeShot } from "../../support/workspace.ts";
import { greyPng } from "../support/files.ts";
import { serve } from "../support/harness.ts";

const SECRET = "not-for-the-studio";
const root = scratch();
const folder = join(root, "shots");
let [studio, port, token] = [null, "", ""];

beforeAll(async () => {
  for (const name of ["secret.yaml", "secret.png", "secret"]) write(root, name, `${SECRET}: 1\n`);
  write(root, "library/walk.bvh", builtInBvh("walk"));
  write(root, "common.yaml", "sun: { azimuth: 10 }\n");
  write(folder, "own.png", await greyPng());
  symlinkSync(join(root, "secret.png"), join(folder, "link.png"));
  symlinkSync(join(root, "secret"), join(folder, "bare"));
  symlinkSync(root, join(folder, "up"));
  mkdirSync(join(folder, "out/shot/frames"), { recursive: true });
  for (const name of ["frames/shot.1001.png", "shot.mp4"])
    symlinkSync(join(root, "secret.png"), join(folder, "out/shot", name));
  studio = await serve(writeShot(folder, { look: "../common.yaml", clips: { named: "../library/walk.bvh" } }));
  [port, token] = [new URL(studio.address).port, new URL(studio.address).pathname];
});

/** Sends the path as it is, which fetch would tidy. */
function ask(path, { headers, method = "GET", body } = {}) {
  return new Promise((resolve, reject) => {
    const sent = request({ host: "127.0.0.1", port, path, method, headers, agent: false }, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      resolve({ status: response.statusCode, headers: response.headers, text });
    });
    sent.on("error", reject).end(body);
  });
}

const edit = (path, value) => studio.call("document/edit", { label: "Try", patches: [{ op: "set", path, value }] });

test("it listens on loopback, under a long token, and its page may load nothing from elsewhere", async (context) => {
  expect(studio.address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\w-]{24}\/$/);
  const { status, headers } = await ask(token);
  expect([status, headers["content-security-policy"]]).toEqual([
    200,
    expect.stringMatching(/^default-src 'self' blob: data:;/),
  ]);
  if (process.platform !== "linux") context.skip("it reads the table of sockets that Linux keeps");
  const listening = new RegExp(`(\\w+):${Number(port).toString(16).toUpperCase().padStart(4, "0")} \\S+ 0A`, "g");
  expect([...readFileSync("/proc/net/tcp", "utf8").matchAll(listening)].map(([, host]) => host)).toEqual(["0100007F"]);
});

test("a request without the token, under another Host or from another Origin is refused", async () => {
  const statusOf = async (...asked) => (await ask(...asked)).status;
  for (const path of ["/", "/document", "/events", "/app.js", `${token.slice(0, -2)}/document`, `/x${token}document`])
    expect(await statusOf(path), path).toBe(403);
  for (const host of [
    "other.example",
    `other.example:${port}`,
    `127.0.0.1.other.example:${port}`,
    "localhost@other.example",
  ])
    expect(await statusOf(`${token}document`, { headers: { host } }), host).toBe(403);
  for (const origin of ["http://other.example", "null", "http://127.0.0.1:1"])
    expect(await statusOf(`${token}document/save`, { method: "POST", body: "{}", headers: { origin } }), origin).toBe(
      403,
    );
  const own = { host: `localhost:${port}`, origin: `http://localhost:${port}` };
  expect(await statusOf(`${token}document/save`, { method: "POST", body: "{}", headers: own })).toBe(200);
});

test("a request that is too large or malformed is refused, and the studio goes on", async () => {
  const post = (options) => ask(`${token}document/edit`, { method: "POST", ...options });
  expect((await post({ headers: { "content-length": REQUEST_BYTES + 1 } })).status).toBe(413);
  const unannounced = { headers: { "transfer-encoding": "chunked" }, body: Buffer.alloc(REQUEST_BYTES + 1, " ") };
  expect((await post(unannounced)).status).toBe(413);
  const deep = `{"label":"","patches":[{"op":"set","path":["seed"],"value":${"[".repeat(1e5)}${"]".repeat(1e5)}}]}`;
  for (const body of ["", "{", '{"label":1}', deep]) expect((await post({ body })).status).toBe(400);
  expect((await ask(`${token}render/frame/%E0`)).status).toBe(400);
  await expect(edit(["__proto__", "seed"], 1)).rejects.toThrow('Nothing can be called "__proto__"');
  expect((await studio.call("document")).unsaved).toBe(false);
});

test("no address reaches a file outside, even through a link", async () => {
  const ways = [
    "../secret.png",
    "..%2Fsecret.png",
    "%2e%2e/secret.png",
    join(root, "secret.png"),
    "link.png",
    "up/secret.png",
  ];
  const routes = ["", "render/frame/", "render/log/", "viewport/", "cast/", "look/"];
  for (const path of [
    ...routes.flatMap((route) => ways.map((way) => route + way)),
    "render/frame/1001",
    "render/movie",
  ]) {
    const { status, text } = await ask(token + path);
    expect([status >= 400, text.includes(SECRET)], path).toEqual([true, false]);
  }
  expect(await studio.call("folder/list", { kind: "picture" })).toEqual([{ name: "own.png" }]);
});

test.each([
  [["look"], "../secret.yaml"],
  [["tables"], [join(root, "secret.yaml")]],
  [["library"], ".."],
  [["output", "plate"], "link.png"],
  [["output", "plate"], { file: "up/secret.png" }],
  [["clips", "own"], "..\\secret.yaml"],
  [["clips", "own"], "bare"],
  [["clips", "own"], "../missing.bvh"],
  [["look", "environment"], "secret.png"],
])("a patch may not set %j to %j", async (path, value) => {
  await expect(edit(path, value)).rejects.toMatchObject({
    status: 403,
    problem: expect.stringContaining("outside the shot's folder"),
  });
});

test("a patch may name what is in the folder or was named on disk, and change a look that lies outside", async () => {
  await edit(["output", "plate"], "own.png");
  await edit(["clips", "again"], "../library/walk.bvh");
  await edit(["look", "sun", "elevation"], 12);
  await expect(studio.call("document/look-file", { name: "../stolen" })).rejects.toThrow("cannot name a file");
  await studio.call("document/save", {});
  expect(readFileSync(join(root, "common.yaml"), "utf8")).toBe("sun: { azimuth: 10, elevation: 12 }\n");
});

test("an import stays in the shot's folder, is of the right kind, and replaces nothing", async () => {
  const listing = () => [readdirSync(root), readdirSync(folder)];
  const before = listing();
  for (const name of ["../escaped.png", "..\\escaped.png", ".hidden.png", "shot.yaml"])
    await expect(studio.upload({ kind: "picture", name }, "")).rejects.toMatchObject({ status: 422 });
  for (const into of ["..", "up", "out/shot"])
    await expect(studio.upload({ kind: "plate", name: "a.png", into }, "")).rejects.toThrow(/outside|cannot name/);
  expect(listing()).toEqual(before);
  const add = (text) => studio.upload({ kind: "picture", name: "logo.png" }, text);
  expect([await add("red"), await add("blu"), await add("red")]).toEqual(["logo.png", "logo-2.png", "logo.png"]);
  const large = Buffer.alloc(REQUEST_BYTES + 1, 7);
  expect(
    readFileSync(join(folder, await studio.upload({ kind: "model", name: "large.glb" }, large))).equals(large),
  ).toBe(true);
});

test("a port in use, a wrong port, a folder of no shots and a mistyped name each get a plain message", async () => {
  const run = (...args) => crowdfarm(["studio", "--no-open", ...args], { cwd: folder });
  const results = await Promise.all([
    run("shot.yaml", "--port", port),
    run("shot.yaml", "--port", "70000"),
    run(scratch()),
    run("shto"),
  ]);
  expect(results.map(({ status, stderr }) => [status, stderr])).toEqual([
    [1, expect.stringContaining(`Port ${port} is in use`)],
    [2, expect.stringContaining("from 0 to 65535")],
    [2, expect.stringContaining("holds no shot")],
    [2, expect.stringContaining("end its name in .yaml")],
  ]);
});
