version: 1
checksum: 3a2534954d9baabf6f759274643bea2e
features:
  lashes: short-lashes
