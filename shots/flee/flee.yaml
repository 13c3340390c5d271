# A statue comes to life, and a market street flees from it: round the stalls and a van, and up the steps.
version: 1
seed: 4
frames: 1001-1144
resolution: 1280x720
camera: { position: [5.2, 2.9, 20], target: [-1.2, 2.1, 8], focalLength: 22 }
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
    - [[3.8, 18], [8, 16.5], [8, 23], [3.8, 23]] # the camera and its crew
clips:
  cower: ../../out/sets/cower.bvh
characters:
  statue: { type: robot, seed: 2, height: 2.4, skin: "#3f6f66", innerColor: "#1c1d20", eyes: "#ff3a1c" }
crowds:
  statue:
    cast: statue
    place: { points: [[0.6, -2]] }
    move: { heading: 0, avoid: false, speed: [{ frame: 1012, speed: 0 }, { frame: 1048, speed: 2 }] }
    play: walk
  shoppers:
    place: { area: [[-7.2, 15], [7.2, 15], [7.2, -9], [-7.2, -9]], holes: [[[-1.6, 1], [2.8, 1], [2.8, -9], [-1.6, -9]]], density: 0.6 }
    move: { wander: 4 }
    filters: [{ exaggerate: 1.35, mask: arms }]
    triggers:
      # The alarm runs up the street. Each looks round, and then runs; some cover their heads.
      - when: &alarm { wave: { from: [0.6, -2], frame: 1014, speed: 30 } }
        look: [0.6, 6.5, -2]
        expression: surprise
        for: 0.9
      - when: *alarm
        delay: [0.3, 1]
        move: { flee: [0, -60], speed: run }
        play: run
        expression: [fear, { fear: 0.7, shout: 0.6 }]
      - { when: *alarm, probability: 0.3, delay: [0.3, 3], play: cower, mask: arms, for: 3 }
edits:
  - { agents: statue/0, scale: 3 }
