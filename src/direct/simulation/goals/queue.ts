import { randomAt } from "../../../core/random.ts";
import { type Path, placeOnPath } from "../../../scene/paths/path.ts";
import { headingTo } from "../../../scene/places.ts";
import type { Move } from "../../../shot/schema/moves.ts";
import { AGENT_STATUS, TICK_SECONDS, type World } from "../world.ts";
import { approachPathFloor, PathProgress } from "./directions.ts";
import { arrivalSpeed, type Goal, hasArrived, type Walker } from "./goal.ts";
import { Wayfinder } from "./wayfinder.ts";

interface Member {
  readonly agent: number;
  readonly at: PathProgress;
  /** Its place in the line, counted from the head. */
  rank: number;
}

const DEFAULT_GAP_METRES = 0.75;
/** Someone behind a walker counts on their going on for this long. */
const LEAD_SECONDS = 0.4;
/** A line may run closer to a wall than a way can lead. */
const WALL_GAP_METRES = 0.4;
/** Nobody steps up for less than this, so that they do not shuffle. */
const WORTH_A_STEP_METRES = 0.4;

/**
 * One crowd's line. Those who are there at the start stand by how near the head they are, and others join at the tail.
 */
export class Queue {
  private members: Member[] = [];
  private orderedAt = -1;

  constructor(
    private readonly world: World,
    private readonly path: Path,
    private readonly spec: NonNullable<Move["queue"]>,
  ) {}

  private order(): void {
    if (this.orderedAt === this.world.step) return;
    this.orderedAt = this.world.step;
    this.members = this.members.filter(({ agent }) => this.world.state[agent] !== AGENT_STATUS.absent);
    const walk = ({ at }: Member): number => Math.abs(this.path.length - at.along) + 0.1 * Math.abs(at.lane);
    this.members.sort((a, b) => a.rank - b.rank || walk(a) - walk(b));
    for (const [rank, member] of this.members.entries()) {
      member.rank = rank;
      member.at.update();
    }
  }

  /** Adds an agent to the line. `served` makes the goal that it takes up after its turn at the head. */
  join(walker: Walker, served: () => Goal): Goal & { quit(): void } {
    const { world, path } = this;
    const { agent } = walker;
    const { every = Number.POSITIVE_INFINITY, gap = DEFAULT_GAP_METRES } = this.spec;
    const member: Member = { agent, at: new PathProgress(path, world, agent), rank: 1e9 };
    const wayfinder = new Wayfinder(world, agent);
    const { address } = world.plans[agent];
    const { at } = member;
    const side = 0.16 * (randomAt(address, "side") - 0.5);
    const reaction = 0.2 + 0.6 * randomAt(address, "reaction");
    let waited = 0;
    let noticed = world.step === 0 ? 0 : reaction;
    let afterwards = undefined as Goal | undefined;
    let climb = approachPathFloor(walker, path, at);
    if (!climb) this.members.push(member);
    const quit = (): void => {
      this.members = this.members.filter((each) => each !== member);
      this.orderedAt = -1;
    };
    const wait = (): void => {
      // Someone from another floor takes their place at the tail when they get here.
      if (climb?.()) return;
      if (climb) {
        climb = undefined;
        this.members.push(member);
        this.orderedAt = -1;
      }
      this.order();
      const slot = path.length - member.rank * gap;
      const before = this.members[member.rank - 1];
      const astray = at.along > slot + WORTH_A_STEP_METRES;
      const limit =
        astray || !before ? slot : Math.min(slot, before.at.along - gap + LEAD_SECONDS * world.speed(before.agent));
      const stand = placeOnPath(path, limit, side);
      const left =
        at.along > limit && !astray && Math.abs(at.lane - side) < WORTH_A_STEP_METRES
          ? 0
          : Math.max(limit - at.along, world.distance(agent, stand.x, stand.z));
      const walking = world.state[agent] === AGENT_STATUS.walking && world.step > 0;
      const waits = !astray && at.along > limit && before !== undefined && limit < slot - WORTH_A_STEP_METRES;
      noticed = left > WORTH_A_STEP_METRES ? noticed + TICK_SECONDS : 0;
      if (!waits && (walking ? !hasArrived(walker, left) : noticed > reaction)) {
        const to = astray ? stand : placeOnPath(path, Math.min(limit, at.along + 1.5 + Math.abs(at.lane)), side);
        const dx = to.x - world.x[agent];
        const dz = to.z - world.z[agent];
        const isFar = left > 3 || !wayfinder.isOpen(dx, dz, Math.max(0, Math.hypot(dx, dz) - WALL_GAP_METRES));
        if (isFar) wayfinder.along(dx, dz, () => to);
        world.walk(
          agent,
          isFar ? wayfinder.x : dx,
          isFar ? wayfinder.z : dz,
          Math.min(walker.speed(), arrivalSpeed(walker, left) + 0.15),
        );
        return;
      }
      world.rest(agent, left);
      world.face(agent, headingTo(placeOnPath(path, at.along - 0.3, 0), placeOnPath(path, at.along + 0.3, 0)));
      if (member.rank > 0 || left > WORTH_A_STEP_METRES) return;
      world.arrived[agent] = 1;
      waited += TICK_SECONDS;
      if (waited < every) return;
      quit();
      world.arrived[agent] = 0;
      afterwards = served();
    };
    return Object.assign(() => (afterwards ?? wait)(), { quit });
  }
}
