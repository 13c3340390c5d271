import { Command } from "commander";
import { PRODUCT_VERSION } from "../src/core/system/product.ts";
import { addApprove } from "./commands/approve.ts";
import { addArchive } from "./commands/archive.ts";
import { addCache } from "./commands/cache.ts";
import { addCheck } from "./commands/check.ts";
import { addClip } from "./commands/clip.ts";
import { addConform } from "./commands/conform.ts";
import { addDoctor } from "./commands/doctor.ts";
import { addExport } from "./commands/export.ts";
import { addFarm } from "./commands/farm.ts";
import { addFreeze } from "./commands/freeze.ts";
import { addInit } from "./commands/init.ts";
import { addInspect } from "./commands/inspect.ts";
import { addKit } from "./commands/kit.ts";
import { addPlan } from "./commands/plan.ts";
import { addRender } from "./commands/render.ts";
import { addStatus } from "./commands/status.ts";
import { addStudio } from "./commands/studio.ts";
import { addTask } from "./commands/task.ts";
import { addTasks } from "./commands/tasks.ts";
import { addVersionCommands } from "./commands/versions.ts";
import { addWhy } from "./commands/why.ts";
import { addWorker } from "./commands/worker.ts";
import { addExamples } from "./options.ts";

export const program: Command = new Command("crowdfarm")
  .description("Turns a shot file into film frames of thousands of different people.")
  .version(PRODUCT_VERSION)
  .exitOverride()
  .showHelpAfterError("Add --help for the options and examples.");

addInit(program);
addStudio(program);
addCheck(program);
addPlan(program);
addWhy(program);
addFreeze(program);
addRender(program);
addStatus(program);
addApprove(program);
addVersionCommands(program);
addArchive(program);
addExport(program);
addConform(program);
addInspect(program);
addTasks(program);
addTask(program);
addClip(program);
addKit(program);
addWorker(program);
addFarm(program);
addCache(program);
addDoctor(program);
addExamples(program, ["init plaza", "render plaza/plaza.yaml", "export plaza/plaza.yaml -o crowd.glb"]);
