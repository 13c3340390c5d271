# The wardrobes that the three shots share.
version: 1
wardrobes:
  grey:
    from: business
    topColor: greys
    coatColor: greys
    bottomColor: greys
    scarf: none
    leftHand: none
    hatColor: greys
    bagColor: greys
  sunny:
    from: summer
    top: { tee: 3, hoodie: 2, sweater: 2, polo: 1 }
    topColor: yellows
    topPattern: plain
    bottomColor: { yellows: 2, "#e8e4da": 1 }
    hat: { cap: 2, beanie: 1, none: 1 }
    hatColor: yellows
    bag: none
palettes:
  greys: { "#24262b..#6c7077": 1 }
  yellows: { "#f7d417..#f2b00c": 1 }
