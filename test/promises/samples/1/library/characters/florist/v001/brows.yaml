version: 1
checksum: d2437e865f936cc14c0a8318cfcf2fa7
features:
  brows: straight
