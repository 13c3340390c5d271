// Turns an agent's contacts into reaches. They are worked out in Node and go into the state, so a tile's key changes
// whenever a partner's body, clip or path moves this agent's hand.
import { Vector3 } from "three";
import { between, turned, unturned, Y } from "../../core/math/frames.ts";
import { lerp, smoothstep } from "../../core/math/scalar.ts";
import { weakMemo } from "../../core/memo.ts";
import { type Address, randomAt } from "../../core/random.ts";
import type { Rig } from "../../rig/rig.ts";
import type { ClipTable } from "../clip-table.ts";
import type { Hold } from "../pairs/holds.ts";
import { EASY_REACH } from "../pose/reach.ts";
import { LAYER, layersEnd, layersStart, longestState, MODE, nextLayer, REACH, STATE, stateEnd } from "../state.ts";
import type { AnimationInstance } from "../timeline/instance.ts";
import { strengthAt } from "../timeline/program.ts";
import { freedomOfArm } from "./gestures.ts";
import { type Figure, type Goal, joinHangingHands, joinPlayedHands, poseFigure, withinLean } from "./joining.ts";
import { CONTACT_FADE_SECONDS, type Contact } from "./records.ts";

export interface ContactScene {
  readonly list: readonly Contact[];
  readonly address: Address;
  readonly clipTable: ClipTable;
  /** Writes a partner's state, without its reaches, into the array for its rig. */
  writePartner(id: string, seconds: number, level: number, stateFor: (rig: Rig) => Float32Array): Holder | undefined;
}

export interface Holder extends AnimationInstance {
  readonly id: string;
  readonly contacts?: ContactScene;
}

/** One agent at the moment that is being worked out. It is posed only if a hand turns out to be wanted. */
class Side {
  private posed?: Figure;

  constructor(
    readonly state: Float32Array,
    readonly at: number,
    readonly holder: Holder,
    readonly clipTable: ClipTable,
    readonly seconds: number,
  ) {}

  get figure(): Figure {
    this.posed ??= poseFigure(this.state, this.at, this.holder, this.clipTable.clips, this.seconds);
    return this.posed;
  }

  /** The taller of two leads. */
  leads({ holder }: Side): boolean {
    const taller = this.holder.body.anatomy.height - holder.body.anatomy.height;
    return taller === 0 ? this.holder.id < holder.id : taller > 0;
  }

  hasArm(arm: number): boolean {
    return this.holder.body.anatomy.rig.arms[arm]?.hand < this.state[this.at + STATE.jointCount];
  }

  /** From 0 to 1. A hand that holds a bag or a prop is not free. */
  freedomOf(arm: number): number {
    const { laden, carries, loads } = this.holder.body.anatomy;
    if (!this.hasArm(arm) || laden?.[arm] || carries?.[arm] || loads?.[arm]?.length) return 0;
    return freedomOfArm(this.state, this.at, this.holder, this.clipTable.clips, arm);
  }

  /** The base layers that play a side of a paired action. */
  listPairedLayers(): { number: number; weight: number; seconds: number }[] {
    const { state, at } = this;
    const { origins, clips } = this.clipTable;
    const layers = [];
    for (let layer = layersStart(state, at); layer < layersEnd(state, at); layer = nextLayer(state, layer)) {
      const number = state[layer + LAYER.clip];
      if (state[layer + LAYER.mode] !== MODE.base || !origins[number].pair) continue;
      const seconds = (state[layer + LAYER.frame] * clips[number].seconds) / clips[number].frames;
      layers.push({ number, weight: state[layer + LAYER.weight], seconds });
    }
    return layers;
  }
}

interface Reach extends Goal {
  readonly arm: number;
}

/** Hands are drawn together for this long before a hold, and let go over as long after it. */
const CLOSING_SECONDS = 0.25;
/** Hands that are held from a clip's first frame are joined once it has faded in this far. */
const SHOWN_WEIGHT = 0.8;

const closedAt = ({ from, to }: Hold, seconds: number): number =>
  smoothstep(CLOSING_SECONDS, 0, Math.max(from - seconds, seconds - to));

/** The holds are those of the clips that both now play, so an edit of either one's clip or timing lets go. */
function reachForPartner(own: Side, findOther: () => Side | undefined): Reach[] {
  const { origins, names, clips } = own.clipTable;
  return own.listPairedLayers().flatMap((layer) => {
    const { holds = [], partner } = origins[layer.number].pair ?? {};
    const closing = holds.filter((hold) => closedAt(hold, layer.seconds) > 0);
    const other = closing.length > 0 ? findOther() : undefined;
    const theirs = other?.listPairedLayers().find(({ number }) => names[number] === partner);
    if (!other || !theirs) return [];
    return closing.flatMap((hold) => {
      const [arm, otherArm] = hold.arms;
      if (!own.hasArm(arm) || !other.hasArm(otherArm)) return [];
      const goal = joinPlayedHands(own.figure.arms[arm], other.figure.arms[otherArm], own.leads(other), hold.isHigh);
      const weight = Math.min(
        smoothstep(0, SHOWN_WEIGHT, Math.min(layer.weight, theirs.weight)),
        closedAt(hold, layer.seconds),
        closedAt(hold, theirs.seconds),
        freedomOfArm(own.state, own.at, own.holder, clips, arm, layer.number),
        freedomOfArm(other.state, other.at, other.holder, clips, otherArm, theirs.number),
      );
      return { ...goal, arm, weight: weight * goal.weight };
    });
  });
}

/** The arm on whose side the other one is, and how plainly they are beside it, from 0 to 1. */
function armTowards({ figure }: Side, other: Side): { arm: number; weight: number } {
  const { x, z } = unturned(between(figure.place, other.figure.place), figure.facing);
  return { arm: x > 0 ? 0 : 1, weight: smoothstep(0.2, 0.3, Math.abs(x)) * smoothstep(0.75, 0.55, Math.abs(z)) };
}

function reachForCompanion(own: Side, other: Side | undefined, named?: readonly number[]): Reach[] {
  if (!other) return [];
  const [mine, theirs] = named?.map((arm) => ({ arm, weight: 1 })) ?? [armTowards(own, other), armTowards(other, own)];
  const abreast = smoothstep(1.4, 1, own.figure.facing.angleTo(other.figure.facing));
  const free = Math.min(own.freedomOf(mine.arm), other.freedomOf(theirs.arm));
  const weight = free * mine.weight * theirs.weight * (named ? 1 : abreast);
  if (weight === 0) return [];
  const goal = joinHangingHands(own.figure.arms[mine.arm], other.figure.arms[theirs.arm], own.leads(other));
  return [{ ...goal, arm: mine.arm, weight: weight * goal.weight }];
}

/** In arm lengths: how far from the agent's middle a hand rests, and how high a palm is over what its fingers curl on. */
const RAIL = { nearest: 0.28, widest: 0.55, above: 0.03 };

function reachForRail(own: Side, { height, ahead }: { height: number; ahead: number }, address: Address): Reach[] {
  const { anatomy } = own.holder.body;
  return anatomy.rig.arms.flatMap(({ sign }, arm) => {
    const free = own.freedomOf(arm);
    if (free === 0) return [];
    const { place, facing, arms } = own.figure;
    // Someone who is pressed against the rail has no room for their hands in front.
    const pressed = smoothstep(0.7, 0.4, ahead / anatomy.arm);
    const habit = lerp(randomAt(address, "rail"), randomAt(address, `rail ${arm}`), 0.3);
    const across = sign * anatomy.arm * lerp(RAIL.nearest, RAIL.widest, lerp(habit, 0.5 + habit / 4, pressed));
    const palm = turned(new Vector3(across, height + RAIL.above * anatomy.arm, ahead), facing).add(place);
    const weight = free * withinLean(palm.distanceTo(arms[arm].shoulder) / anatomy.arm - EASY_REACH);
    return { arm, palm, normal: Y.clone().negate(), pronation: 1, weight };
  });
}

/** Where one contact gives way to another, a hand goes from the one's goal to the other's. */
function writeReach({ state, at, figure }: Side, reaches: readonly Reach[]): void {
  const total = reaches.reduce((sum, { weight }) => sum + weight, 0);
  const palm = new Vector3();
  const normal = new Vector3(0, -1e-6, 0);
  for (const reach of reaches) {
    palm.addScaledVector(between(figure.place, reach.palm), reach.weight / total);
    normal.addScaledVector(reach.normal, reach.weight);
  }
  const end = stateEnd(state, at);
  state[end + REACH.pronation] = reaches.reduce((sum, { pronation, weight }) => sum + pronation * weight, 0) / total;
  state[end + REACH.arm] = reaches[0].arm;
  state[end + REACH.weight] = Math.min(1, total);
  unturned(palm, figure.facing).toArray(state, end + REACH.palm);
  unturned(normal.normalize(), figure.facing).toArray(state, end + REACH.normal);
  state[at + STATE.reachCount]++;
}

const partnerStateOf = weakMemo((rig: Rig) => new Float32Array(longestState(rig)));

/** Adds the reaches to a state that is otherwise whole, but for its face. */
export function addReaches(
  state: Float32Array,
  at: number,
  holder: Holder,
  scene: ContactScene,
  seconds: number,
  level: number,
): void {
  const own = new Side(state, at, holder, scene.clipTable, seconds);
  const sideOf = (id: string): Side | undefined => {
    const partner = scene.writePartner(id, seconds, level, partnerStateOf);
    return partner && new Side(partnerStateOf(partner.body.anatomy.rig), 0, partner, scene.clipTable, seconds);
  };
  const reachFor = (contact: Contact): Reach[] => {
    if (contact.kind === "rail") return reachForRail(own, contact, scene.address);
    if (contact.kind === "pair") return reachForPartner(own, () => sideOf(contact.partner));
    return reachForCompanion(own, sideOf(contact.partner), contact.arms);
  };
  const reaches = scene.list.flatMap((contact) => {
    const strength = strengthAt(contact, seconds, CONTACT_FADE_SECONDS);
    return strength > 0 ? reachFor(contact).map((reach) => ({ ...reach, weight: strength * reach.weight })) : [];
  });
  for (let arm = 0; arm < holder.body.anatomy.rig.arms.length; arm++) {
    const wanted = reaches.filter((reach) => reach.arm === arm && reach.weight > 0);
    if (wanted.length > 0) writeReach(own, wanted);
  }
}
