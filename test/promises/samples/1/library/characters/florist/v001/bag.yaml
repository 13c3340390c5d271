version: 1
checksum: 009c97cb177fb895419b42e338bfd800
features:
  bag: backpack
  bagColor: "#616267"
