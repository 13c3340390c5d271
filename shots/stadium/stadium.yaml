# 50,000 in two tiers, seen over the shoulders of the home end, who stand and chant while two waves go round.
version: 1
seed: 3
frames: 1001-1144
resolution: 1280x720
camera:
  position: [-30, 10.75, 63.3]
  ease: true
  keys: # It zooms in on the wave in the far stand.
    - { frame: 1072, target: [17, -1, -8], focalLength: 21 }
    - { frame: 1108, target: [27, 14, -62], focalLength: 95 }
look:
  environment: { file: ../../out/sets/afternoon.hdr, rotation: -118 }
  exposure: -0.1
  haze: 0.5
set:
  files: [{ file: ../../out/sets/bowl.glb, roles: [visible, shadow] }]
characters:
  red:
    population: supporter
    wardrobe: supporter
    team: &reds
      color: "#b3141c"
      trim: "#f0f0ec"
      squad: { 2: HARBOUR, 4: ANCHOR, 5: GRANITE, 7: COMET, 8: EMBER, 9: THUNDER, 10: MAESTRO, 11: ROCKET }
  blue:
    population: supporter
    wardrobe: supporter
    team: &blues
      color: "#1746a2"
      trim: "#f2c230"
      font: college
      squad: { 3: SUMMIT, 6: GLACIER, 7: ZEPHYR, 9: TORRENT, 10: COMPASS, 14: LANTERN }
  singer: { population: supporter, wardrobe: supporter, team: *reds, top: jersey, print: player, bag: none }
  red-player: &player
    sex: male
    age: 25
    bmi: 23
    wardrobe: supporter
    team: *reds
    top: jersey
    topColor: "#b3141c"
    bottom: shorts
    bottomColor: "#f0f0ec"
    hat: none
    scarf: none
    bag: none
    rightHand: none
  blue-player: { <<: *player, team: *blues, topColor: "#1746a2", bottomColor: "#f2c230" }
paths:
  # Rectangles with true arcs for corners, as a modelling program would export them.
  lower: &ring
    points:
      [
        [-42, -44],
        [0, -44],
        [42, -44],
        [62, -44],
        [62, -24],
        [62, 0],
        [62, 24],
        [62, 44],
        [42, 44],
        [0, 44],
        [-42, 44],
        [-62, 44],
        [-62, 24],
        [-62, 0],
        [-62, -24],
        [-62, -44],
        [-42, -44],
      ]
    weights: [1, 1, 1, 0.7071, 1, 1, 1, 0.7071, 1, 1, 1, 0.7071, 1, 1, 1, 0.7071, 1]
    knots: [0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 8]
    degree: 2
    closed: true
  upper:
    <<: *ring
    points:
      [
        [-42, 14, -68],
        [0, 14, -68],
        [42, 14, -68],
        [86, 14, -68],
        [86, 14, -24],
        [86, 14, 0],
        [86, 14, 24],
        [86, 14, 68],
        [42, 14, 68],
        [0, 14, 68],
        [-42, 14, 68],
        [-86, 14, 68],
        [-86, 14, 24],
        [-86, 14, 0],
        [-86, 14, -24],
        [-86, 14, -68],
        [-42, 14, -68],
      ]
crowds:
  choir:
    cast: { red: 1, singer: 3 }
    place:
      tiers: &lower { along: lower, rows: 28, color: "#30343c" }
      area: &choir [[-42, 54], [-22, 54], [-22, 70], [-42, 70]]
      holes: [[[-33, 61.6], [-27, 61.6], [-27, 70], [-33, 70]]]
    play: { clap: 3, cheer: 2, idle: 2 }
    say: { file: ../../out/sets/chant.wav, loop: true, delay: [0, 0.12] }
  away:
    cast: blue
    place: { tiers: *lower, area: &away-end [[44, -100], [120, -100], [120, 100], [44, 100]], occupancy: 0.97 }
    triggers: &wave
      - when: { wave: { from: [45, 55], around: [0, 0], frame: 985, speed: 14 } }
        <<: &rise { play: cheer, delay: [0, 0.2], for: 1.6 }
      - when: { wave: { from: [-45, -55], around: [0, 0], frame: 985, speed: 14 } }
        <<: *rise
  away-upper:
    cast: blue
    place: { tiers: &upper { along: upper, rows: 30, rise: 0.52, color: "#30343c" }, area: *away-end, occupancy: 0.97 }
    triggers: *wave
  home:
    cast: red
    place: { tiers: *lower, holes: [*away-end, *choir], occupancy: 0.97 }
    triggers: *wave
  home-upper:
    cast: red
    place: { tiers: *upper, holes: [*away-end], occupancy: 0.97 }
    triggers: *wave
  players:
    cast: [red-player, blue-player]
    place: { area: [[-25, -18], [25, -18], [25, 28], [-25, 28]], count: 22 }
    move: { wander: 12, speed: 3 }
