/** What people stand on. */
export interface Ground {
  /** Whether it is the plane y = 0 everywhere, so that nobody need ask. */
  readonly level: boolean;
  /** The height of the floor that someone at height `near` would step onto. Without `near`, the lowest floor. */
  heightAt(x: number, z: number, near?: number): number;
  /** The least and greatest height. */
  readonly range: readonly [number, number];
}

/** Ground that is further than this above or below an agent's place, and within a stride of it, is not its floor. */
export const DEEPEST_STEP_METRES = 0.7;

export const LEVEL_GROUND: Ground = { level: true, heightAt: () => 0, range: [0, 0] };
