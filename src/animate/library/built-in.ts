import { upTo } from "../../core/math/scalar.ts";
import type { ImportOptions } from "../../shot/schema/motion.ts";
import * as actions from "./actions.ts";
import { FIGHT } from "./fight.ts";
import * as styles from "./gait-styles.ts";
import { type GaitStyle, generateGait } from "./gaits.ts";
import * as gestures from "./gestures.ts";
import * as idles from "./idles.ts";
import type { Performance } from "./puppet.ts";
import * as sitting from "./sitting.ts";

export interface BuiltIn {
  perform(): Performance;
  /** Its hands must meet something, so its amplitude is not varied. */
  readonly exact?: boolean;
  /** What the importer would not guess. */
  readonly options?: ImportOptions;
}

const { HABITS, idle } = idles;

const gait = (style: GaitStyle): BuiltIn => ({ perform: () => generateGait(style) });
const free = (performance: Performance): BuiltIn => ({ perform: () => performance });
const exact = (performance: Performance): BuiltIn => ({ perform: () => performance, exact: true });

/** A clip that keeps time. Its beats are even, and the first is that share of a beat into it. */
function inTime(builtIn: BuiltIn, count: number, first = 0): BuiltIn {
  const { seconds } = builtIn.perform();
  return { ...builtIn, options: { travel: false, beats: upTo(count).map((k) => ((k + first) * seconds) / count) } };
}

export const BUILT_IN: ReadonlyMap<string, BuiltIn> = new Map<string, BuiltIn>([
  ["walk", gait(styles.WALK)],
  ["walk-relaxed", gait(styles.STROLL)],
  ["walk-brisk", gait(styles.BRISK)],
  ["walk-tired", gait(styles.TRUDGE)],
  ["walk-swaying", gait(styles.SWAYING)],
  ["walk-swagger", gait(styles.SWAGGER)],
  ["walk-heavy", gait(styles.HEAVY)],
  ["walk-old", gait(styles.OLD)],
  ["walk-child", gait(styles.CHILD)],
  ["march", gait(styles.MARCH)],
  ["jog", gait(styles.JOG)],
  ["run", gait(styles.RUN)],
  ["run-loose", gait(styles.LOOSE_RUN)],
  ["run-laboured", gait(styles.LABOURED_RUN)],
  ["run-scared", { perform: actions.runScared }],
  ["stumble", { perform: actions.stumble, options: { loop: false } }],
  ["idle", free(idle(HABITS.usual))],
  ["idle-easy", free(idle(HABITS.easy))],
  ["idle-restless", free(idle(HABITS.restless))],
  ["idle-slouching", free(idle(HABITS.weary))],
  ["idle-looking", exact(idle(HABITS.curious, idles.handsBehind))],
  ["idle-waiting", exact(idle(HABITS.patient, idles.handsInFront))],
  ["idle-arms-folded", exact(idle(HABITS.easy, idles.foldArms))],
  ["idle-hands-on-hips", exact(idle(HABITS.square, idles.handsOnHips))],
  ["idle-hand-on-hip", exact(idle(HABITS.easy, idles.leftHandOnHip))],
  ["idle-pockets", exact(idle(HABITS.square, idles.handsAtPockets))],
  ["idle-thinking", exact(idle(HABITS.patient, idles.handAtChin))],
  ["idle-scratching", exact(idle(HABITS.patient, idles.rubNeck))],
  ["idle-watch", exact(idle(HABITS.usual, idles.checkWatch))],
  ["sit", exact(sitting.SIT)],
  ["sit-back", exact(sitting.SIT_BACK)],
  ["sit-forward", exact(sitting.SIT_FORWARD)],
  ["sit-arms-folded", exact(sitting.SIT_ARMS_FOLDED)],
  ["sit-texting", exact(sitting.SIT_TEXTING)],
  ["sit-down", exact(sitting.SIT_DOWN)],
  ["stand-up", exact(sitting.STAND_UP)],
  ["clap", inTime(exact(gestures.CLAP), 11)],
  ["cheer", inTime(free(gestures.CHEER), 7, 0.33)],
  ["wave", inTime(free(gestures.WAVE), 6, 0.25)],
  ["jump", inTime(free(actions.JUMP), actions.JUMPS, 0.1)],
  ["dance", inTime(free(actions.DANCE), actions.DANCE_BEATS)],
  ["sign", inTime(exact(actions.SIGN), actions.SIGN_BEATS)],
  ["talk", free(gestures.TALK)],
  ["listen", exact(actions.LISTEN)],
  ["point", exact(actions.POINT)],
  ["film", exact(actions.FILM)],
  ["phone", exact(gestures.PHONE)],
  ["texting", exact(gestures.TEXTING)],
  ["lean", exact(gestures.LEAN)],
  ["fight", { ...exact(FIGHT), options: { travel: false } }],
]);
