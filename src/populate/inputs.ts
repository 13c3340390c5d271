/** What placing reads beside the shot. */
export type PlacingInputs = Readonly<Record<string, unknown>>;
