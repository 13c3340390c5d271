// How a vehicle's wheels roll and steer along its finished path.
import { CURVE } from "../animate/curves.ts";
import type { DirectedAgent } from "../direct/agent.ts";

/** The wheels come round to a new curvature over about this many metres, and stay as they are while it stands. */
const STEERING_METRES = 1;

/** Returns what samples the `ROLLING` track. It works outwards from the origin, so a longer cut changes nothing. */
export function rollAlong(trajectory: DirectedAgent["trajectory"]): (first: number, last: number) => Float64Array[] {
  return (first, last) => {
    const from = Math.min(first, -1);
    const { curves } = trajectory(from, Math.max(last, 1));
    const headings = curves[CURVE.heading];
    const rolledBetween = (a: number, b: number): number =>
      (curves[CURVE.x][b] - curves[CURVE.x][a]) * Math.sin(headings[b]) +
      (curves[CURVE.z][b] - curves[CURVE.z][a]) * Math.cos(headings[b]);
    const metres = new Float64Array(headings.length);
    const curvatures = new Float64Array(headings.length);
    const opening = rolledBetween(-from - 1, -from + 1);
    if (Math.abs(opening) > 0.1) curvatures[-from] = (headings[-from + 1] - headings[-from - 1]) / opening;
    for (const direction of [1, -1])
      for (let at = direction - from; at >= 0 && at < headings.length; at += direction) {
        const before = at - direction;
        const rolled = rolledBetween(before, at);
        const turned = Math.sign(rolled) * (headings[at] - headings[before]);
        metres[at] = metres[before] + rolled;
        curvatures[at] = (curvatures[before] * STEERING_METRES + turned) / (STEERING_METRES + Math.abs(rolled));
      }
    return [metres, curvatures].map((curve) => curve.subarray(first - from, last - from + 1));
  };
}
