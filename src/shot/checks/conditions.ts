import { type Condition, partsOf, type Signal, TEST_KEYS } from "../schema/conditions.ts";
import type { Trigger } from "../schema/moves.ts";
import { listOf } from "../schema/values.ts";
import type { Refuse } from "./checker.ts";

/** Checks a condition that stands under `when`, and all that it is made of. */
export function checkCondition(when: Condition & Pick<Trigger["when"], "wave">, refuse: Refuse): void {
  for (const [part, keys] of partsOf(when, ["when"])) {
    const tests = TEST_KEYS.filter((key) => part[key] !== undefined).length + Number(part === when && "wave" in when);
    if (tests > 1) refuse(keys, "A condition makes one test.", "List them under all or any.");
    if (tests === 0 && part.has === undefined)
      refuse(keys, "This condition tests nothing.", `Give it one of: ${TEST_KEYS.join(", ")}, has.`);
    const sensed = part.near ?? part.see;
    if (part.within !== undefined && sensed === undefined)
      refuse([...keys, "within"], "within goes with near or see.", "Add one, or remove it.");
    if (part.count !== undefined && !(typeof sensed === "string" && sensed.includes("*")))
      refuse([...keys, "count"], "count goes with near or see, and IDs with a star.", 'Write near: "CROWD/*".');
  }
}

export function checkSignal(signal: Signal, refuse: Refuse, origin: number): void {
  for (const [index, pulse] of listOf(signal).entries()) {
    const { frame = origin, until, every } = pulse;
    const keys = Array.isArray(signal) ? [index] : [];
    if (until !== undefined && pulse.for !== undefined)
      refuse([...keys, "for"], "A signal has until or for, not both.", "Remove one.");
    if (until !== undefined && until <= frame)
      refuse([...keys, "until"], `It ends at frame ${until}, but starts at ${frame}.`, "Make until the later frame.");
    if (every !== undefined && (until ?? pulse.for) === undefined)
      refuse([...keys, "every"], "A signal that never goes off cannot come on again.", "Give it for, or until.");
  }
}
