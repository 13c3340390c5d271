# The first shot: one yellow sweater in a grey rush hour.
version: 1
seed: 1
frames: 1001-1048
timecode: 01:00:00:00
resolution: 1280x720
camera: { position: [0, 4.6, 17], target: [0, 1.2, 2], focalLength: 60 }
look: morning.yaml
tables: costumes.yaml
set:
  files: [{ file: ../../out/sets/square.glb, roles: [visible, shadow] }]
characters:
  hero: { seed: 27, sex: female, age: 30, height: 1.72, bmi: 21, hair: ponytail, top: sweater, topColor: "#f5bb11", topPattern: plain, bottom: slim-jeans, coat: none, hat: none, glasses: none, bag: none, leftHand: none, rightHand: none }
crowds:
  hero:
    cast: hero
    place: { points: [[0, 4]] }
    play: idle-looking
  commuters:
    cast: grey
    place:
      area: [[-7, 8], [7, 8], [10, -17], [-10, -17]]
      holes: [[[-1, 8], [1, 8], [0.8, 2], [-0.8, 2]]]
      density: 0.8
    move: { heading: 0 }
    play: { walk: 3, walk-brisk: 2, walk-tired: 2 }
