import { execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { findProgram } from "../../../src/core/system/programs.ts";
import { scratch, until, write } from "../workspace.ts";

const PROGRAMS = ["munged", "slurmctld", "slurmd", "sbatch", "squeue", "sinfo", "scancel", "unshare", "nsenter", "ip"];
const pathOf = (name) => findProgram([name, `/usr/sbin/${name}`]);
const execute = promisify(execFile);

const configuration = (folder) => `ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=${folder}/munge.socket
StateSaveLocation=${folder}/state
SlurmdSpoolDir=${folder}/spool
SlurmctldPidFile=${folder}/slurmctld.pid
SlurmdPidFile=${folder}/slurmd.pid
SlurmctldLogFile=${folder}/slurmctld.log
SlurmdLogFile=${folder}/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
NodeName=node NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES
`;

/**
 * Starts a Slurm of one node, in a network of its own so that it meets no other, and stops it after the test.
 * Returns a function that runs a program there. Without Slurm or root, the test is skipped, and says so.
 */
export async function startSlurm(context) {
  const missing = PROGRAMS.filter((name) => !pathOf(name));
  if (missing.length > 0) context.skip(`it needs Slurm, and lacks ${missing.join(", ")}`);
  if (process.getuid?.() !== 0) context.skip("it needs root to start Slurm");
  await execute("unshare", ["--net", "true"]).catch(() => context.skip("it needs a network namespace for Slurm"));

  const folder = scratch();
  for (const name of ["state", "spool"]) mkdirSync(join(folder, name));
  chmodSync(write(folder, "munge.key", randomBytes(128)), 0o600);
  const env = { ...process.env, SLURM_CONF: write(folder, "slurm.conf", configuration(folder)) };
  const network = spawn("unshare", ["--net", "sleep", "3600"], { stdio: "ignore" });
  const started = [network];
  const inside = (program, args) => [`--net=/proc/${network.pid}/ns/net`, pathOf(program), ...args];
  const run = async (program, ...args) => (await execute("nsenter", inside(program, args), { env })).stdout;
  const serve = (program, ...args) => started.push(spawn("nsenter", inside(program, args), { env, stdio: "ignore" }));
  context.onTestFinished(async () => {
    if (started.length === 4) await run("scancel", "--user=root").catch(() => undefined);
    for (const child of started.reverse())
      if (child.exitCode === null && child.kill("SIGKILL")) await once(child, "exit");
  });

  await until(() => readlinkSync(`/proc/${network.pid}/ns/net`) !== readlinkSync("/proc/self/ns/net"), "the namespace");
  await run("ip", "link", "set", "lo", "up");
  // Slurm looks names up only where there is an address other than 127.0.0.1.
  await run("ip", "address", "add", "127.0.0.2/8", "dev", "lo");
  const files = { socket: "socket", "key-file": "key", "pid-file": "pid", "seed-file": "seed", "log-file": "log" };
  serve(
    "munged",
    "--foreground",
    "--force",
    ...Object.entries(files).map(([flag, end]) => `--${flag}=${folder}/munge.${end}`),
  );
  await until(() => existsSync(join(folder, "munge.socket")), "munged");
  serve("slurmctld", "-D");
  serve("slurmd", "-D", "-N", "node");
  await until(
    async () => /^idle$/m.test(await run("sinfo", "-h", "-o", "%T").catch(() => "")),
    "Slurm's node",
    60,
  ).catch((error) => {
    throw new Error(
      `${error.message}\n${["slurmctld", "slurmd"].map((name) => readFileSync(join(folder, `${name}.log`))).join("")}`,
    );
  });
  return run;
}
