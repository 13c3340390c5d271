// The names of the kit's parts, and what cannot be worn with what. Tables say who wears them.

/** In the order in which they are chosen: a later zone yields to an earlier one's rules. */
export const ZONES = [
  "hair",
  "facialHair",
  "brows",
  "lashes",
  "top",
  "bottom",
  "shoes",
  "coat",
  "hat",
  "scarf",
  "gloves",
  "glasses",
  "ears",
  "bag",
  "leftHand",
  "rightHand",
  "mouth",
] as const;
export type Zone = (typeof ZONES)[number];

export interface Listing {
  readonly tags: readonly string[];
  /** Parts, zones and tags that it cannot be worn with, since the meshes would cross. */
  readonly excludes?: readonly string[];
  /** Parts or tags of which one must be worn too. */
  readonly requires?: readonly string[];
}

const tagged = (tags: string, rules: Omit<Listing, "tags"> = {}): Listing => ({ tags: tags.split(" "), ...rules });
const all = (names: string, tags: string, rules?: Omit<Listing, "tags">): Record<string, Listing> =>
  Object.fromEntries(names.split(" ").map((name) => [name, tagged(tags, rules)]));

const HELD = { ...all("phone cup flag", "prop"), ...all("briefcase shopping-bag", "prop carried") };

/** The tag `adult` keeps a part off anyone under 18. A `dress` stands for a bottom too. */
export const PARTS: Readonly<Record<Zone, Readonly<Record<string, Listing>>>> = {
  hair: {
    ...all("crop tousled swept-back fringe buzz", "short-hair"),
    ...all("bob side-bob", "medium-hair over-the-eye"),
    ...all("long braid ponytail", "long-hair"),
    afro: tagged("big-hair"),
  },
  facialHair: all("stubble moustache goatee beard", "adult"),
  brows: all("fine arched soft slender straight heavy bushy full", "brows"),
  lashes: all("short-lashes long-lashes", "lashes"),
  top: {
    ...all("tee loose-tee fitted-tee", "casual short-sleeved"),
    polo: tagged("casual short-sleeved collared"),
    jersey: tagged("sport short-sleeved"),
    vest: tagged("casual sleeveless"),
    ...all("sweater roll-neck", "knitted"),
    hoodie: tagged("casual hooded"),
    shirt: tagged("collared"),
    blouse: tagged("formal collared"),
    jacket: tagged("casual collared outer"),
    "suit-jacket": tagged("formal collared outer"),
    ...all("dress long-dress", "dress", { excludes: ["bottom"] }),
  },
  bottom: {
    ...all("jeans slim-jeans", "casual denim"),
    trousers: tagged("formal"),
    leggings: tagged("sport"),
    shorts: tagged("casual bare-legged"),
    cutoffs: tagged("casual denim bare-legged adult"),
    "pencil-skirt": tagged("formal skirt"),
    ...all("a-line-skirt long-skirt", "skirt"),
  },
  shoes: { ...all("brogues oxfords", "formal"), trainers: tagged("sport"), boots: tagged("casual") },
  coat: {
    ...all("overcoat raincoat", "long-coat", { excludes: ["hooded", "a-line-skirt", "long-skirt", "dress"] }),
    parka: tagged("warm hooded-coat", { excludes: ["hooded", "outer"] }),
    puffer: tagged("warm", { excludes: ["hooded", "outer"] }),
    ...all("gilet hi-vis", "sleeveless-coat", { excludes: ["hooded", "outer"] }),
  },
  hat: {
    ...all("cap flat-cap sun-hat fedora hard-hat", "brimmed", { excludes: ["big-hair"] }),
    ...all("beanie bobble-hat", "knitted-hat", { excludes: ["big-hair"] }),
  },
  scarf: all("scarf snood", "warm", { excludes: ["hooded"] }),
  gloves: all("gloves", "warm"),
  glasses: all("round-glasses square-glasses sunglasses", "eyewear", { excludes: ["over-the-eye"] }),
  ears: {
    ...all("studs hoops", "earrings"),
    headphones: tagged("over-ear", { excludes: ["hat", "big-hair"] }),
  },
  bag: { backpack: tagged("worn-bag", { excludes: ["hooded-coat"] }), satchel: tagged("worn-bag") },
  leftHand: HELD,
  rightHand: HELD,
  mouth: all("whistle", "prop"),
};

export const PATTERNS = [
  "plain",
  "hoops",
  "broad-hoops",
  "stripes",
  "broad-stripes",
  "pinstripes",
  "checks",
  "dots",
  "dapple",
  "halves",
  "sash",
  "sleeves",
] as const;
export type Pattern = (typeof PATTERNS)[number];

export const MARKS = ["freckles", "moles", "ruddy"] as const;
export const TATTOOS = ["band", "compass", "waves"] as const;

/** Where each zone's garments take decals. `shoulders` is across the back, where a name goes. */
export const DECAL_PLACES: Readonly<Partial<Record<Zone, readonly string[]>>> = {
  top: ["chest", "leftChest", "rightChest", "shoulders", "back", "leftSleeve", "rightSleeve"],
  coat: ["leftChest", "rightChest", "shoulders", "back"],
  bottom: ["leftThigh", "rightThigh"],
  hat: ["front"],
};
