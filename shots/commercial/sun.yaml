# The last shot: the square fills with yellow, in the shape of a picture.
version: 1
seed: 3
frames: 1001-1048
timecode: 03:00:00:00
resolution: 1280x720
camera: { position: [0, 29, 35], target: [0, 0, -2], focalLength: 30 }
look: morning.yaml
tables: costumes.yaml
set:
  files: [{ file: ../../out/sets/square.glb, roles: [visible, shadow] }]
crowds:
  sun:
    cast: sunny
    place: { image: { file: ../../out/sets/logo.png, corners: [[-16, -16], [16, 16]] }, density: 4.5 }
    face: 0
    play: { idle: 2, clap: 1 }
    triggers:
      - { when: { wave: { from: [0, 0], frame: 1005 } }, play: cheer }
