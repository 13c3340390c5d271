import type { Address } from "../../../farm/queue/address.ts";
import { messageOf } from "../../../src/core/errors.ts";
import { isUnfinished, type Job, type Jobs } from "../../rendering.ts";
import { Pace } from "./pace.ts";

const POLL_MILLISECONDS = { busy: 1000, idle: 3000 };
/** Of those that have ended. */
const MOST_SHOWN = 10;

/** Loaded late, so that a studio with no farm does not wait for BullMQ. */
export const control = () => import("../../../farm/queue/control.ts");

/** Keeps the farm's jobs and workers in view. Its jobs go on when the studio stops. */
export class FarmWatch {
  jobs: readonly Job[] = [];
  farm: NonNullable<Jobs["farm"]>;
  private readonly paces = new Map<string, Pace>();
  private timer: NodeJS.Timeout | undefined;
  private turn: Promise<void> = Promise.resolve();
  private isClosed = false;

  constructor(
    readonly address: Address,
    private readonly isOwn: (job: { shot: string; out: string }) => boolean,
    private readonly onChange: () => void,
  ) {
    this.farm = { address: address.shown, workers: [] };
    this.look();
  }

  look(): Promise<void> {
    this.turn = this.turn.then(async () => {
      clearTimeout(this.timer);
      if (this.isClosed) return;
      await this.read().catch((error) => {
        this.farm = { ...this.farm, workers: [], error: messageOf(error) };
      });
      this.onChange();
      this.timer = setTimeout(
        () => this.look(),
        POLL_MILLISECONDS[this.jobs.some(isUnfinished) ? "busy" : "idle"],
      ).unref();
    });
    return this.turn;
  }

  private async read(): Promise<void> {
    const { jobs, workers } = await (await control()).farmStatus(this.address, undefined);
    const all = jobs.map(({ passedOver, ...status }): Job => {
      const pace = this.paces.get(status.job) ?? new Pace();
      if (status.state === "running") this.paces.set(status.job, pace);
      else this.paces.delete(status.job);
      const warnings = passedOver.map(({ worker, reason }) => `Passed over ${worker}: ${reason}`);
      return { ...status, onFarm: true, isOwn: this.isOwn(status), secondsLeft: pace.note(status), warnings };
    });
    const ended = all
      .filter((job) => job.isOwn && !isUnfinished(job))
      .sort((a, b) => a.submitted.localeCompare(b.submitted));
    this.jobs = [...all.filter(isUnfinished), ...ended.slice(-MOST_SHOWN)];
    this.farm = { address: this.address.shown, workers };
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
  }
}
