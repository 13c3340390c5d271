# The first shot: one yellow shirt in a grey rush hour.
version: 1
seed: 1
frames: 1001-1048
timecode: 01:00:00:00
resolution: 1280x720
camera: { position: [0, 4.4, 15], target: [0, 0.9, 2], focalLength: 66 }
look: morning.yaml
tables: costumes.yaml
set:
  files: [{ file: ../../out/sets/square.glb, roles: [visible, shadow] }]
characters:
  hero:
    seed: 27
    sex: female
    age: 30
    height: 1.72
    bmi: 21
    skin: "#9a6444"
    hair: long
    hairColor: "#1d130e"
    top: fitted-tee
    topColor: "#f5bb11"
    topPattern: plain
    bottom: slim-jeans
    coat: none
    hat: none
    glasses: none
    bag: none
    leftHand: none
    rightHand: none
crowds:
  hero:
    cast: hero
    place: { points: [[0, 4]] }
    play: idle-looking
  commuters:
    cast: grey
    place:
      area: [[-5, 8], [5, 8], [9, -17], [-9, -17]]
      holes: [[[-1, 8], [1, 8], [0.8, 2], [-0.8, 2]]]
      density: 0.8
    move: { heading: 0 }
    play: { walk: 3, walk-brisk: 2, walk-tired: 2 }
