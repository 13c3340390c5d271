version: 1
checksum: 9d22afd58af39ec4c646d6bf0e157507
features:
  bottom: trousers
  bottomColor: "#43464b"
