/** Joints as a file has them, parents first, with local transforms for the rest pose. */
export interface SourceSkeleton {
  readonly names: readonly string[];
  /** -1 for a root. */
  readonly parents: readonly number[];
  readonly translations: Float32Array;
  readonly rotations: Float32Array;
  readonly scales: Float32Array;
  /** Joints by VRM humanoid name, where the file states them. */
  readonly roles?: Readonly<Record<string, number>>;
}

/** One animation from a file, evenly sampled: local transforms for every joint of every frame, in the file's units. */
export interface Take {
  readonly name: string;
  readonly skeleton: SourceSkeleton;
  readonly frameCount: number;
  readonly fps: number;
  readonly translations: Float32Array;
  readonly rotations: Float32Array;
  /** Whether the format has a true rest pose, standing in the same space as the motion. BVH has only zero rotations. */
  readonly restIsPlaced: boolean;
}
