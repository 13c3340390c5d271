import { resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { LIMITS } from "../../src/core/limits.ts";
import { counted } from "../../src/core/text.ts";
import { type PlanOptions, planShot, writeStands } from "../../src/pipeline/commands/plan.ts";
import type { Box } from "../../src/scene/sites.ts";
import type { LoadedShot } from "../../src/shot/load.ts";
import {
  addExamples,
  addPluginOption,
  agentsOption,
  framesOption,
  jsonOption,
  outOption,
  wholeNumber,
} from "../options.ts";
import { forEachShot, SHOT_HELP } from "../shots.ts";
import { printResult, warn } from "../terminal.ts";

function metres(text: string): number {
  if (text.trim() !== "" && Math.abs(Number(text)) <= LIMITS.metresFromCentre) return Number(text);
  throw new InvalidArgumentError(`It must be in metres, within ${LIMITS.metresFromCentre}.`);
}

function viewBox(text: string): Box {
  const [x0, z0, x1, z1, ...more] = text.split(",").map(metres);
  if (more.length > 0 || !(Math.min(Math.abs(x1 - x0), Math.abs(z1 - z0)) >= 1))
    throw new InvalidArgumentError("Give two corners at least 1 m apart each way, as in -10,-5,10,5.");
  return { minX: Math.min(x0, x1), minZ: Math.min(z0, z1), maxX: Math.max(x0, x1), maxZ: Math.max(z0, z1) };
}

async function plan(loaded: LoadedShot, flags: PlanOptions & { json?: boolean }): Promise<void> {
  const { name } = loaded.shot;
  if (flags.output?.toLowerCase().endsWith(".glb")) {
    const stands = resolve(flags.output);
    await writeStands(loaded, stands);
    return printResult(flags.json ? JSON.stringify({ file: stands }) : `${name}: its stands\n  ${stands}`);
  }
  const result = await planShot(loaded, { ...flags, onWarning: warn });
  const facts = `${counted(result.agents, "agent")}, up to ${result.densest} a square metre, ${counted(result.collisions.length, "collision")}`;
  printResult(flags.json ? JSON.stringify(result) : `${name}: ${facts}\n  ${result.file}`);
}

export function addPlan(program: Command): void {
  const command = program
    .command("plan")
    .description("draw a top view of the set, paths, density, camera and collisions")
    .argument("<shot>", SHOT_HELP)
    .option("-o, --output <file>", "a .png or .svg file, or a .glb of the shot's tiers (default: out/NAME/plan.png)")
    .addOption(framesOption())
    .option("--frame <frame>", "the frame whose people, density and camera are shown (default: the first)", wholeNumber)
    .addOption(agentsOption())
    .option("--view <x,z,x,z>", "two corners of what is shown (default: everyone, and the camera)", viewBox)
    .option("--below <metres>", "cut away the set and the people above this height", metres)
    .option("--ids", "label each agent with its ID's token")
    .option("--size <pixels>", "along the longer side (default: 1600)", wholeNumber)
    .addOption(outOption())
    .addOption(jsonOption())
    .action(forEachShot(plan));
  addExamples(addPluginOption(command), [
    "plan plaza.yaml",
    "plan plaza.yaml -o corner.svg --view 0,0,12,8 --frame 1040 --ids",
  ]);
}
