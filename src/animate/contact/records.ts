// What an archive holds of how an agent touches others and keeps clear of them. None of it is a pose.

/** Seconds from the origin at which it begins to fade in, and to fade out. */
interface Span {
  readonly start?: number;
  readonly end?: number;
}

export type Contact = Span &
  (
    | { readonly kind: "pair"; readonly partner: string }
    | { readonly kind: "hands"; readonly partner: string; readonly arms?: readonly [number, number] }
    | { readonly kind: "rail"; readonly height: number; readonly ahead: number }
  );

export const CONTACT_FADE_SECONDS = 0.5;

/** Degrees that the shoulders turn to the left, and centimetres of room for the arm on the side of the other person. */
export type Pass = readonly [twist: number, room: number];

/** A pass begins this long before the two are abreast, and ends as long after. */
export const PASSING_SECONDS = 0.9;

/**
 * Degrees that the shoulders turn to the left, centimetres that they move to the left and ahead, 1 if another trunk is so
 * near that the agent keeps still, and then centimetres of room for the arms to the left, to the right and ahead, where 0 is no limit.
 */
export type Posture = readonly number[];

export const POSTURE_FIELD = { twist: 0, left: 1, ahead: 2, still: 3, room: 4, size: 7 } as const;

/** A change of posture takes this long, and no other begins meanwhile. */
export const POSTURE_SECONDS = 1;
