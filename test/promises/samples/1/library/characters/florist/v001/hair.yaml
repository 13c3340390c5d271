version: 1
checksum: 486fca365e68334b9e4676550f8f7196
features:
  hair: buzz
  hairColor: "#24201c"
