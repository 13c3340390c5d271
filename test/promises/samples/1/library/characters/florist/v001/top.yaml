version: 1
checksum: 5d46c3590672bbf28565a2d6b9aba3f0
features:
  top: shirt
  innerColor: "#515255"
  topColor: "#b0c6d1"
