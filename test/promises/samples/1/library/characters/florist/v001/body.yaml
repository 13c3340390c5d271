version: 1
checksum: ccf831c4cfc9ea7ee99f63f90bd12581
features:
  type: human
  sex: male
  age: "38.2"
  height: "1.593"
  bmi: "30.3"
  blend: 0.02 0.93 0.05
  muscle: "0.03"
  legLength: "0.13"
  armLength: "0.08"
  neck: "0.43"
  shoulders: "-0.15"
  hips: "-0.24"
  group: c
  skin: "#c8a388"
address: 1693924244
