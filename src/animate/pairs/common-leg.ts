// Partners are carried at one leg length, so that they stay together. Each then takes steps that are longer or shorter
// than their own body would, and their clip's footprints and pelvis must be spread to match.
import { memo, weakMemo } from "../../core/memo.ts";
import { type Clip, channelCount, FOOT, footChannel, pelvisChannel } from "../clip.ts";
import type { ClipTable } from "../clip-table.ts";
import type { Body } from "../retargeting.ts";
import type { ClipLookup } from "../timeline/play.ts";
import type { Cue } from "../timeline/program.ts";

/** Factors are rounded to this, so that a crowd shares a few copies of a clip. A foot then creeps by a millimetre. */
const FACTOR_STEP = 0.005;

/** `stance` is the factor that the body will put on the feet's distance across, which a planted foot must not have. */
function spreadClip(clip: Clip, factor: number, stance: number): Clip {
  const { rig } = clip;
  const rows = clip.rows.slice();
  for (let at = 0; at < rows.length; at += channelCount(rig)) {
    rows[at + pelvisChannel(rig)] *= factor;
    rows[at + pelvisChannel(rig) + 2] *= factor;
    for (let leg = 0; leg < rig.legs.length; leg++) {
      rows[at + footChannel(rig, leg) + FOOT.x] *= factor / stance;
      rows[at + footChannel(rig, leg) + FOOT.z] *= factor;
    }
  }
  return { ...clip, rows };
}

const spreadsOf = weakMemo((clip: Clip) =>
  memo((stance: number) => memo((steps: number) => spreadClip(clip, steps * FACTOR_STEP, stance))),
);

/** The table as one body plays from it. A spread clip keeps its number, since posing reads only its rotations. */
export function withCommonLeg(table: ClipTable, { anatomy, stance }: Body): ClipLookup {
  return {
    get(cue: Cue) {
      const { clip, number } = table.get(cue);
      if (!cue.legMetres) return { clip, number };
      const factor = ((table.origins[number].pair?.scale ?? 1) * cue.legMetres) / anatomy.leg;
      return { clip: spreadsOf(clip)(stance || 1)(Math.round(factor / FACTOR_STEP)), number };
    },
    mirror: (plain) => table.mirror(plain),
    freedomOf: (use) => table.freedomOf(use),
    captured: (motion, kind) => table.captured(motion, kind),
    builtIn: (kind) => table.builtIn(kind),
  };
}
