// Starting renders, here or on the farm, and steering them.
import * as z from "zod";
import { namedFarm } from "../../../farm/queue/address.ts";
import { QUALITIES } from "../../../src/render/staging.ts";
import { isUnfinished, type Jobs, type Launch } from "../../rendering.ts";
import { Refusal } from "../faults.ts";
import type { Studio } from "../studio.ts";
import { control, FarmWatch } from "./farm-watch.ts";
import { LocalJob } from "./local-job.ts";
import { layoutFor } from "./output.ts";

const MOST_KEPT = 10;

export const choices = z.object({ quality: z.enum(QUALITIES), frames: z.string().min(1).optional() });

export function addJobRoutes(studio: Studio, onChange: () => void): void {
  const { document, get, post, push } = studio;
  let [local, count] = [[] as LocalJob[], 0];
  const address = namedFarm(studio.options.farm);
  const isOwn = ({ shot, out }: { shot: string; out: string }): boolean =>
    shot === document.loaded.shot.name && out === layoutFor(studio).out;
  const watch = address && new FarmWatch(address, isOwn, () => announce());

  function state(): Jobs {
    // A job that the farm has taken is shown as the farm's, with the warnings from its handing over.
    const farmJobs = (watch?.jobs ?? []).map((job) => {
      const earlier = local.findLast(({ farmJob }) => farmJob === job.job)?.status.warnings ?? [];
      return { ...job, warnings: [...earlier, ...job.warnings] };
    });
    const jobs = [...local.filter(({ farmJob }) => !farmJob).map(({ status }) => status), ...farmJobs];
    return { jobs: jobs.sort((a, b) => b.submitted.localeCompare(a.submitted)), farm: watch?.farm };
  }

  function announce(): void {
    push("jobs", state());
    onChange();
  }

  /** What is rendered is what is on disk, so the command line would draw the same. */
  async function start(launch: Launch): Promise<string> {
    if (launch.onFarm && !watch) throw new Refusal(409, "No farm is named. Start the studio with --farm.");
    await document.save();
    if (document.state.fault) throw new Refusal(409, "The shot is broken on disk. Mend it first.");
    if (state().jobs.some((job) => job.isOwn && isUnfinished(job)))
      throw new Refusal(409, "This shot is being rendered. Wait for that, or cancel it.");
    const job: LocalJob = new LocalJob(studio, `here-${++count}`, launch, () =>
      job.farmJob ? watch?.look() : announce(),
    );
    local = [...local.slice(1 - MOST_KEPT), job];
    announce();
    return job.status.job;
  }

  const localJob = (id: string): LocalJob | undefined => local.find(({ status }) => status.job === id);
  function farmOf(id: string): FarmWatch {
    if (watch?.jobs.some(({ job, isOwn }) => job === id && isOwn)) return watch;
    throw new Refusal(404, "This shot has no such job.");
  }

  get("render/jobs", state);
  get("render/log/", async ({ rest }) => localJob(rest)?.log ?? (await control()).jobLog(farmOf(rest).address, rest));
  post(
    "render/start",
    choices.extend({ onFarm: z.boolean().default(false), force: z.boolean().default(false) }),
    start,
  );
  post(
    "render/order",
    z.object({ job: z.string(), order: z.enum(["pause", "resume", "cancel", "retry"]) }),
    async ({ job, order }) => {
      const own = localJob(job);
      if (own && order === "cancel") return void (await own.cancel());
      if (own && order === "retry") return void (await start(own.launch));
      const farm = farmOf(job);
      await (await control()).giveOrder(farm.address, order, job);
      await farm.look();
    },
  );

  announce();
  studio.onClose(() => Promise.all([watch?.close(), ...local.map((job) => job.cancel())]));
}
