// Installs the committed package in empty folders, from its tarball and from git, and renders a new shot with each.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { pathToFileURL } from "node:url";
import { $, fs, path, tmpdir } from "zx";

/** The app, and each program that its server starts, must have been shipped built. */
async function checkStudio(cwd, env) {
  const program = path.join(cwd, "node_modules/crowdfarm/bin/crowdfarm.js");
  const studio = spawn(process.execPath, [program, "studio", "street/street.yaml", "--no-open"], { cwd, env });
  const ended = once(studio, "close");
  try {
    const address = String((await Promise.race([once(studio.stdout, "data"), ended]))[0]).trim();
    for (const name of ["app.js", "app.css", "stage/tracks/shot"])
      if (!(await fetch(address + name)).ok) throw new Error(`The installed studio does not serve ${name}.`);
    const survey = await (
      await fetch(`${address}render/survey`, { method: "POST", body: '{"quality":"draft"}' })
    ).json();
    if (!(survey.tilesEach > 0)) throw new Error(`The installed studio cannot render: ${JSON.stringify(survey)}`);
  } finally {
    studio.kill();
    await ended;
  }
}

const folder = tmpdir();
try {
  await $`npm pack --silent --pack-destination ${folder}`;
  const tarball = path.join(folder, (await fs.readdir(folder))[0]);
  for (const [name, source] of Object.entries({ tarball, git: `git+${pathToFileURL(process.cwd())}` })) {
    const cwd = path.join(folder, name);
    await fs.outputJson(path.join(cwd, "package.json"), { private: true, type: "module" });
    const env = { ...process.env, CROWDFARM_FARM: "" };
    const there = $({ cwd, quiet: true, env });
    await there`npm install --prefer-offline ${source}`;
    await there`npx --no crowdfarm init street`;
    const { tiles } = JSON.parse(
      (await there`npx --no -- crowdfarm render street/street.yaml --frames 1001,1040 --resolution 320x180 --json`)
        .stdout,
    );
    const script =
      'import { loadShot, populate } from "crowdfarm"; console.log((await populate(await loadShot("street/street.yaml"))).length)';
    const agents = Number((await there`node --input-type=module -e ${script}`).stdout);
    if (!(tiles.rendered > 0 && agents > 0 && (await fs.stat(path.join(cwd, "out/street/street.mp4"))).size > 0))
      throw new Error(`The install from ${name} rendered nothing.`);
    await checkStudio(cwd, env);
    console.log(`Installed from ${name}: init, render, the studio and the API work.`);
  }
} finally {
  await fs.remove(folder);
}
