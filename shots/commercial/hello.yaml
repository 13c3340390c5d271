# The second shot: she waves, and heads turn.
version: 1
seed: 2
frames: 1001-1048
timecode: 02:00:00:00
resolution: 1280x720
camera: { position: [0.5, 1.45, 8.6], target: [0, 1.5, 4], focalLength: 62, fStop: 2.8 }
look: morning.yaml
tables: costumes.yaml
set:
  files: [{ file: ../../out/sets/square.glb, roles: [visible, shadow] }]
clips:
  hello: ../../out/sets/hello.bvh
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
    play: idle
    expression: smile
    filters: [{ look: [0.5, 1.45, 8.6] }]
    timeline: [{ frame: 1009, play: hello, mask: arms }]
  commuters:
    cast: grey
    place: { area: [[-3.5, 2.4], [2.5, 2.4], [4, -14], [-8, -14]], density: 0.6 }
    face: 0
    play: { idle: 2, idle-waiting: 1, texting: 2, phone: 1 }
    triggers:
      - { when: { wave: { from: [0, 4], frame: 1016, speed: 8 } }, look: hero/0, expression: { smile: 0.6 } }
