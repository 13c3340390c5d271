# A statue comes to life, and a market street flees from it: round the stalls and a van, and up the steps.
version: 1
seed: 4
frames: 1001-1120
resolution: 1280x720
camera: { position: [5.4, 3.3, 20.4], target: [-1.4, 2, 10], focalLength: 22 }
look:
  environment: { file: ../../out/sets/afternoon.hdr, rotation: -22 }
  sun: { size: 1 }
  haze: 2.5
  exposure: -0.25
set:
  files:
    - { file: ../../out/sets/floor.glb, roles: [visible, ground] }
    - ../../out/sets/market.glb
    - { file: ../../out/sets/houses.glb, roles: [visible, shadow, obstacle] }
    - { file: ../../out/sets/fittings.glb, roles: [visible, shadow, obstacle] }
  obstacles:
    - [[3.9, 18.5], [8, 12], [8, 23], [3.9, 23]] # the camera and its crew
clips:
  cower: ../../out/sets/cower.bvh
characters:
  statue: { type: robot, seed: 2, height: 2.4, skin: "#7c8794", innerColor: "#1c1d20", eyes: "#ff3a1c" }
crowds:
  statue:
    cast: statue
    place: { points: [[0.3, 1]] }
    move: { heading: 0, avoid: false, speed: [{ frame: 1012, speed: 0 }, { frame: 1048, speed: 1.4 }] }
    play: walk
  shoppers:
    place:
      area: [[-7.2, 15], [7.2, 15], [7.2, -9], [-7.2, -9]]
      holes: [[[-1.6, 3.5], [2.4, 3.5], [2.4, -9], [-1.6, -9]]]
      density: 0.6
    move: { wander: 4 }
    filters: [{ exaggerate: 1.35, mask: arms }]
    triggers:
      # The alarm runs up the street. Each looks round, and then runs; most sprint, and some cover their heads.
      - when: &alarm { wave: { from: [0.3, 1], frame: 1014, speed: 30 } }
        look: [0.3, 6.5, 1]
        expression: surprise
        for: 0.9
      - when: *alarm
        delay: [0.3, 1]
        move: { flee: [0, -60], speed: run }
        play: run
        expression: [fear, { fear: 0.7, shout: 0.6 }]
      - { when: *alarm, probability: 0.7, delay: 1, move: { speed: 4.6 } }
      - { when: *alarm, probability: 0.3, delay: [0.3, 3], play: cower, mask: arms, for: 3 }
edits:
  - { agents: statue/0, scale: 3 }
