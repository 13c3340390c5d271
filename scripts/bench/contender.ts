// Carries out one order in a process of its own, and sends its times to the parent.
import { loadShot } from "../../src/shot/load.ts";
import { runOurs } from "./ours/run.ts";
import type { Order } from "./race/order.ts";
import { runRival } from "./stock/run.ts";

const order: Order = JSON.parse(process.argv[2]);
const loaded = await loadShot(order.shot);
const timing = await (order.who === "ours" ? runOurs(loaded, order) : runRival(loaded, order, order.who));
process.send?.(timing, () => process.disconnect());
