version: 1
wardrobes:
  staff:
    top:
      0-17: tee
      else: { polo: 3, shirt: 1 }
    topColor: house
palettes:
  house: { "#28503f": 3, "#26324d..#456a9b": 1 }
