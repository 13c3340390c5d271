version: 1
checksum: bab974bc8427aaac7adca0192b1bc344
features:
  coat: overcoat
  coatColor: "#202124"
