import type { Rig } from "./rig.ts";

/** What motion needs to know of a body, in metres, without its mesh. The body stands in its shoes on y = 0. */
export interface Anatomy {
  readonly rig: Rig;
  /** How many of the rig's first helpers its meshes are weighted to. */
  readonly helperCount: number;
  /** Each joint from its parent, in the rest pose. The root is measured from the pelvis, midway between the legs. */
  readonly offsets: Float64Array;
  /** Each joint's place in the pose that the mesh is modelled in. */
  readonly bindPositions: Float64Array;
  /** The turn that takes each joint from the rest pose to that pose. */
  readonly bindRotations: Float64Array;
  readonly height: number;
  /** In the order of the rig's. */
  readonly legs: readonly LegShape[];
  /** The unit in which clips are stored: the length of the first leg. */
  readonly leg: number;
  /** Upper arm plus forearm. */
  readonly arm: number;
  /** Half the width of the flesh at the hips and at the chest. */
  readonly hipRadius: number;
  readonly chestRadius: number;
  /** From the line of the hip joints to the front of the belly, and to the back of the seat. */
  readonly bellyDepth: number;
  readonly seatDepth: number;
  readonly thighRadius: number;
  readonly wearsSkirt: boolean;
  /** For each joint, the radius of a sphere about it, or 0. They hold what a plain body's bounds do not, such as a hat. */
  readonly reaches?: Float64Array;
  /** For each arm: whether it holds something that would reach the ground from a hanging arm. */
  readonly carries?: readonly boolean[];
  /** For each arm of a user's model: the outermost points of what it carries, from its wrist in the rest pose. */
  readonly loads?: readonly Float64Array[];
  /** For each arm: whether a bag hangs from it. */
  readonly laden?: readonly boolean[];
  /** A user's model: `reaches` alone holds all of it, without the rig's bounds. */
  readonly ownShape?: boolean;
  /** Only a vehicle has this. It is posed by its travel, and plays no clips. */
  readonly chassis?: Chassis;
}

export interface Chassis {
  readonly length: number;
  readonly width: number;
  /** In the order of the wheels' joints. */
  readonly wheelRadii: readonly number[];
}

export interface LegShape {
  readonly thigh: number;
  readonly shin: number;
  /** Thigh plus shin. */
  readonly length: number;
  readonly foot: FootShape;
}

/** Measured from the ground under the ankle of a flat foot, with +Z towards the toes. */
export interface FootShape {
  readonly ankleY: number;
  /** Negative: where the heel rocks. */
  readonly heelZ: number;
  readonly ballY: number;
  readonly ballZ: number;
  readonly tipZ: number;
}

/** Clips measure the pelvis from this height: that of the first leg's ankle over a flat foot. */
export const ankleHeightOf = ({ legs }: Anatomy): number => (legs.length > 0 ? legs[0].foot.ankleY : 0);

const LENGTHS = ["height", "leg", "arm", "hipRadius", "chestRadius", "bellyDepth", "seatDepth", "thighRadius"] as const;

/** The same body, scaled evenly to that height in metres. */
export function scaleAnatomy(anatomy: Anatomy, height: number): Anatomy {
  const scale = height / anatomy.height;
  const scaled = (metres: number): number => metres * scale;
  const { chassis } = anatomy;
  return {
    ...anatomy,
    ...(chassis && {
      chassis: {
        length: scaled(chassis.length),
        width: scaled(chassis.width),
        wheelRadii: chassis.wheelRadii.map(scaled),
      },
    }),
    ...Object.fromEntries(LENGTHS.map((key) => [key, scaled(anatomy[key])])),
    offsets: anatomy.offsets.map(scaled),
    bindPositions: anatomy.bindPositions.map(scaled),
    reaches: anatomy.reaches?.map(scaled),
    loads: anatomy.loads?.map((points) => points.map(scaled)),
    legs: anatomy.legs.map(({ thigh, shin, length, foot }) => ({
      thigh: scaled(thigh),
      shin: scaled(shin),
      length: scaled(length),
      foot: {
        ankleY: scaled(foot.ankleY),
        heelZ: scaled(foot.heelZ),
        ballY: scaled(foot.ballY),
        ballZ: scaled(foot.ballZ),
        tipZ: scaled(foot.tipZ),
      },
    })),
  };
}
