// Paired captures for tests: two performers who are put into one space.
import { Quaternion, Vector3 } from "three";
import { LEFT, RIGHT, recordPerformance } from "../../../src/animate/library/puppet.ts";
import { smoothstep } from "../../../src/core/math/scalar.ts";
import { writeBvh } from "../../../src/formats/motion/bvh-writer.ts";

/** The take as a BVH file, with its performer scaled, turned by degrees, and put at a place in metres. */
export function placedBvh(take, { at: [x, z], heading, scale = 1 }) {
  const turn = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), (heading * Math.PI) / 180);
  const translations = take.translations.map((value) => value * scale);
  const rotations = take.rotations.slice();
  for (let root = 0; root < take.frameCount * take.skeleton.names.length; root += take.skeleton.names.length) {
    const place = new Vector3().fromArray(translations, root * 3).applyQuaternion(turn);
    place.add(new Vector3(100 * x, 0, 100 * z)).toArray(translations, root * 3);
    new Quaternion()
      .fromArray(rotations, root * 4)
      .premultiply(turn)
      .toArray(rotations, root * 4);
  }
  const skeleton = { ...take.skeleton, translations: take.skeleton.translations.map((value) => value * scale) };
  return writeBvh({ ...take, skeleton, translations, rotations });
}

/** Stands, and holds out the right hand from 0.9 s to 2.1 s. */
export const offerTake = (seconds = 3) =>
  recordPerformance("offer", {
    seconds,
    pose(puppet, fraction) {
      const out = smoothstep(1.1, 0.6, Math.abs(fraction * seconds - 1.5));
      puppet.stand(LEFT, 0.1, 0, 5);
      puppet.stand(RIGHT, 0.1, 0, 5);
      puppet.hang(LEFT, 0, 8, 0, 10);
      puppet.hang(RIGHT, 25 * out, 8 - 12 * out, 25 * out, 10 + 55 * out);
    },
  });

/** Two who stand a metre apart and shake hands, with their palms 15 cm short of each other. */
export const handshakeFiles = () => ({
  "a.bvh": placedBvh(offerTake(), { at: [2, 3], heading: 90 }),
  "b.bvh": placedBvh(offerTake(), { at: [2.98, 3], heading: -90 }),
});
