import { Euler, Quaternion } from "three";
import { DEGREE, upTo } from "../../core/math/scalar.ts";
import type { Take } from "./take.ts";

/** Writes a take whose rest rotations are all zero and whose joints are in depth-first order. Only the root moves. */
export function writeBvh(take: Take): string {
  const { names, parents, translations } = take.skeleton;
  const numbers = (values: ArrayLike<number>): string => Array.from(values, (value) => +value.toFixed(4)).join(" ");
  const isEnd = (joint: number): boolean => !parents.includes(joint);
  const block = (joint: number, indent: string): string[] => {
    const root = parents[joint] < 0;
    const channels = `CHANNELS ${root ? "6 Xposition Yposition Zposition" : "3"} Zrotation Xrotation Yrotation`;
    return [
      indent + (isEnd(joint) ? "End Site" : `${root ? "ROOT" : "JOINT"} ${names[joint]}`),
      `${indent}{`,
      `${indent}  OFFSET ${numbers(translations.subarray(joint * 3, joint * 3 + 3))}`,
      ...(isEnd(joint) ? [] : [`${indent}  ${channels}`]),
      ...parents.flatMap((parent, child) => (parent === joint ? block(child, `${indent}  `) : [])),
      `${indent}}`,
    ];
  };
  const rows = upTo(take.frameCount).map((frame) => {
    const first = frame * names.length;
    const angles = upTo(names.length).flatMap((joint) => {
      if (isEnd(joint)) return [];
      const { x, y, z } = new Euler().setFromQuaternion(
        new Quaternion().fromArray(take.rotations, (first + joint) * 4),
        "ZXY",
      );
      return [z / DEGREE, x / DEGREE, y / DEGREE];
    });
    return numbers([...take.translations.subarray(first * 3, first * 3 + 3), ...angles]);
  });
  const timing = [`Frames: ${take.frameCount}`, `Frame Time: ${(1 / take.fps).toFixed(8)}`];
  return `${["HIERARCHY", ...block(0, ""), "MOTION", ...timing, ...rows].join("\n")}\n`;
}
