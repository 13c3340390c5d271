# The default tables of shot format 1: who people are. Changing a number here changes who stands in users' shots.
version: 1

# A later feature can depend on an earlier one, and yields to its rules.
order:
  [
    group,
    wardrobe,
    style,
    head,
    marks,
    tattoo,
    hair,
    facialHair,
    brows,
    lashes,
    top,
    bottom,
    shoes,
    coat,
    hat,
    scarf,
    gloves,
    glasses,
    ears,
    bag,
    leftHand,
    rightHand,
    mouth,
    print,
  ]

populations:
  default:
    sex: { female: 1, male: 1 }
    age: { 6-12: 6, 13-19: 8, 20-34: 33, 35-49: 26, 50-64: 18, 65-85: 9 }
    group: { a: 36, b: 20, c: 16, d: 12, e: 16 }
    wardrobe: { city: 1 }
  adults:
    from: default
    age: { 20-34: 36, 35-49: 30, 50-64: 22, 65-85: 12 }
  children:
    from: default
    age: { 5-8: 1, 9-12: 1 }
  business:
    from: default
    age: { 22-34: 38, 35-49: 38, 50-66: 24 }
    wardrobe: { business: 1 }
  supporter:
    from: default
    sex: { female: 1, male: 2 }
    wardrobe: { supporter: 1 }

# Medians by age, rounded from growth charts.
growth:
  female: [[3, 0.95], [5, 1.09], [8, 1.27], [10, 1.38], [12, 1.51], [14, 1.6], [18, 1.64], [50, 1.635], [90, 1.57]]
  male:
    [[3, 0.96], [5, 1.1], [8, 1.28], [10, 1.38], [12, 1.49], [14, 1.64], [16, 1.73], [19, 1.77], [50, 1.765], [90, 1.7]]
  bmi: [[5, 15.4], [10, 16.6], [15, 19.8], [20, 22], [35, 24], [55, 25.6], [90, 24.5]]

groups:
  common:
    skin: "#d2ab98..#523a2e"
    head: { oval: 3, round: 2, square: 2, narrow: 2, heart: 2, broad: 1.5, angular: 1.5, gentle: 2 }
    eyes: { brown-eyes: 9, hazel-eyes: 1 }
    hairColor: { "#17130f": 6, "#261b14": 3, "#3a271b": 1 }
    marks: { none: 8, moles: 1.5, freckles: 0.5 }
    tattoo:
      18-54: { none: 90, band: 4, compass: 3, waves: 3 }
    hair:
      female 0-17: { ponytail: 6, long: 5, braid: 4, bob: 3 }
      female 60+: { bob: 6, crop: 3, side-bob: 1, ponytail: 1.5, tousled: 1.5 }
      female: { long: 5, ponytail: 5, bob: 3, braid: 2, side-bob: 0.8, crop: 0.7, fringe: 0.4 }
      0-17: { crop: 5, tousled: 6, buzz: 2, fringe: 1, swept-back: 1 }
      18-39: { crop: 5, tousled: 5, swept-back: 4, buzz: 2.5, none: 0.5, fringe: 0.3, ponytail: 0.3 }
      else: { crop: 5, tousled: 3, swept-back: 4, buzz: 3, none: 4 }
    facialHair:
      male 20+: { none: 58, stubble: 20, beard: 12, goatee: 6, moustache: 4 }
    brows:
      female: { fine: 1, arched: 1, soft: 1, slender: 1 }
      0-14: { soft: 1, straight: 1 }
      else: { straight: 2, heavy: 1, bushy: 1, full: 1 }
    lashes:
      female 16+: { short-lashes: 3, long-lashes: 2 }
      else: short-lashes
  a:
    from: common
    blend: [0.03, 0.05, 0.92]
    skin: "#d2ab98..#bd937c"
    eyes: { blue-eyes: 3, grey-eyes: 2, green-eyes: 2, hazel-eyes: 2, brown-eyes: 3 }
    hairColor: { "#261b14": 2, "#412d1f": 4, "#60452e": 3, "#8a6a45": 2, "#b4935f": 1.6, "#7a3f20": 0.7 }
    marks: { none: 6, freckles: 1.6, moles: 1.4, ruddy: 1 }
  b:
    from: common
    blend: [0.17, 0.2, 0.63]
    skin: "#c0997e..#9d7459"
    eyes: { brown-eyes: 6, hazel-eyes: 3, green-eyes: 1 }
  c:
    from: common
    blend: [0.02, 0.93, 0.05]
    skin: "#cfab90..#b58e70"
    facialHair:
      male 20+: { none: 82, stubble: 10, goatee: 5, moustache: 3 }
  d:
    from: common
    blend: [0.25, 0.17, 0.58]
    skin: "#a87f62..#7c5942"
  e:
    from: common
    blend: [0.9, 0.03, 0.07]
    skin: "#8c6549..#523a2e"
    hairColor: { "#17130f": 5, "#261b14": 1 }
    hair:
      female: { afro: 3, braid: 4, ponytail: 3, bob: 2, long: 2, buzz: 0.4 }
      0-17: { buzz: 6, afro: 2, crop: 1 }
      else: { buzz: 6, none: 3, afro: 1.5, crop: 1.5, swept-back: 1 }

robot:
  skin: { "#c9cbcd": 4, "#8b9096": 3, "#3d4147": 2, "#c4772c": 1, "#b89a33": 1, "#3f5f86": 1, "#8a2f2a": 0.7 }
  innerColor: { "#232427": 3, "#45484d": 1 }
  eyes: { "#62c8e8": 3, "#f0b040": 1 }

# Each person's sliders are drawn between these limits, most often near the middle.
sliders:
  muscle: [-0.6, 0.6]
  legLength: [-0.3, 0.3]
  armLength: [-0.25, 0.25]
  neck: [-0.5, 0.5]
  shoulders: [-0.5, 0.5]
  hips: [-0.35, 0.35]

# Likewise for faces, where the head sets no limits of its own.
face:
  headWidth: [-0.4, 0.4]
  headShape: [-0.5, 0.5]
  headTaper: [-0.5, 0.5]
  headFat: [-0.3, 0.3]
  noseWidth: [-0.7, 0.7]
  noseLength: [-0.7, 0.7]
  noseDepth: [-0.7, 0.7]
  noseCurve: [-0.7, 0.7]
  mouthWidth: [-0.7, 0.7]
  mouthHeight: [-0.7, 0.7]
  mouthCorners: [-0.05, 0.65]
  chinWidth: [-0.7, 0.7]
  chinHeight: [-0.6, 0.6]
  chinDepth: [-0.6, 0.6]
  browHeight: [-0.7, 0.7]
  eyeSpacing: [-0.6, 0.6]
  eyeOpening: [-0.55, 0.25]
  cheekbones: [-0.7, 0.7]

heads:
  oval: { headShape: [-0.8, -0.2], chinWidth: [-0.6, 0.2] }
  round: { headTaper: [0.2, 0.8], headFat: [0, 0.4], chinHeight: [-0.7, 0], noseLength: [-0.7, 0.2] }
  square: { headShape: [0.3, 0.8], chinWidth: [0.1, 0.8], chinDepth: [-0.1, 0.6] }
  narrow: { headWidth: [-0.7, -0.2], chinHeight: [0.1, 0.7], noseLength: [0, 0.8], eyeSpacing: [-0.6, 0.1] }
  heart: { headTaper: [-0.8, -0.3], chinWidth: [-0.8, -0.1], cheekbones: [0, 0.7] }
  broad: { headWidth: [0.2, 0.6], noseWidth: [0, 0.8], mouthWidth: [0, 0.7], eyeSpacing: [0, 0.6] }
  angular: { headFat: [-0.5, -0.1], cheekbones: [0.2, 0.8], noseCurve: [0, 0.8], noseDepth: [0, 0.7] }
  gentle: { headFat: [0, 0.3], noseCurve: [-0.7, 0], noseDepth: [-0.7, 0], chinDepth: [-0.6, 0.1] }

parts:
  side-bob: { rarity: 1.5 }
  afro: { rarity: 1.2 }
  fedora: { rarity: 2 }
  bobble-hat: { rarity: 1.2 }
  headphones: { rarity: 1.5 }
  hi-vis: { rarity: 2 }
  flag: { rarity: 2 }

tiers:
  reveal:
    tattoo:
      18+: { band: 1, compass: 1, waves: 1 }
    ears: { studs: 2, hoops: 1 }
    glasses: { round-glasses: 1, square-glasses: 1, sunglasses: 1 }
    facialHair:
      male: stubble
  chains:
    hair: [[buzz, crop, tousled, swept-back], [fringe, bob, long, braid]]
    facialHair: [[stubble, goatee, beard]]
