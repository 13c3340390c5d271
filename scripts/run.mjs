import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { createServer } from "node:net";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { fs, path } from "zx";

/** Runs a program on this terminal, with no shell, since Windows has none that zx can count on. Ends the script if it fails. */
export async function run(program, args, { mayFail = false, env } = {}) {
  const child = spawn(program, args, { stdio: "inherit", env: { ...process.env, ...env } });
  const status = await new Promise((resolve) =>
    child.on("error", () => resolve(1)).on("close", (code) => resolve(code ?? 1)),
  );
  if (status !== 0 && !mayFail) process.exit(status);
  return status === 0;
}

/** Runs the command that an npm package of the same name provides. */
export function runPackage(name, args) {
  const manifest = createRequire(import.meta.url).resolve(`${name}/package.json`);
  return run(process.execPath, [path.join(path.dirname(manifest), fs.readJsonSync(manifest).bin[name]), ...args]);
}

/** Imports one of the project's TypeScript modules, which Node 20 cannot do by itself. */
export async function importSource(file) {
  const outfile = path.resolve("out/.scripts", `${path.basename(file)}.mjs`);
  await build({
    entryPoints: [file],
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
    outfile,
    logLevel: "warning",
  });
  return import(pathToFileURL(outfile));
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
