import { $, which } from "zx";
import { importSource, run } from "./run.mjs";

/** The words that run apt-get as root, if this user can. With no terminal, sudo must not ask for a password. */
async function aptAsRoot() {
  if (process.platform !== "linux" || !(await which("apt-get", { nothrow: true }))) return undefined;
  const apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get"];
  if (process.getuid() === 0) return apt;
  if (!(await which("sudo", { nothrow: true }))) return undefined;
  const allowed =
    (await $({ nothrow: true, quiet: true })`sudo -n true`).ok ||
    (process.stdin.isTTY && (await run("sudo", ["-v"], { mayFail: true })));
  return allowed ? ["sudo", ...apt] : undefined;
}

/** Installs the named requirements where it may, and prints the command for those that it cannot. Returns the names still missing. */
export async function setUp(names) {
  const requirements = await importSource("src/core/system/requirements.ts");
  const lacking = () =>
    names.filter((name) => !requirements[name].find() && (name !== "MESA" || process.platform === "linux"));
  const describe = (missing) => missing.map((name) => requirements[name].name).join(", ");
  const [program, ...words] = (lacking().length > 0 && (await aptAsRoot())) || [];
  if (program) {
    const packages = lacking().flatMap((name) => requirements[name].apt);
    console.error(`Installing ${describe(lacking())} with apt-get: ${packages.join(" ")}`);
    const install = (wanted) =>
      run(program, [...words, "install", "-y", "-qq", "--no-install-recommends", ...wanted], { mayFail: true });
    await run(program, [...words, "update", "-qq"], { mayFail: true });
    // Older Debian has no separate headless build of Chromium.
    if (!(await install(packages)))
      await install(packages.map((name) => (name === "chromium-headless-shell" ? "chromium" : name)));
  }
  const missing = lacking();
  if (missing.length > 0) {
    const command = requirements.installCommand(missing.map((name) => requirements[name]));
    console.error(`Not installed: ${describe(missing)}.${command ? ` To install, run:\n\n  ${command}\n` : ""}`);
  }
  return missing;
}
