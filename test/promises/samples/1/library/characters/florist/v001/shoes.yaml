version: 1
checksum: 53e988cfd018a82e5d5f0bab8981b48a
features:
  shoes: oxfords
  shoesColor: "#422a1c"
