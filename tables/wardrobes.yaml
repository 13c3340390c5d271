# What people wear. In a table of cases the first that holds is used, and if none holds nothing is worn.
version: 1

wardrobes:
  city:
    style:
      0-17: { relaxed: 4, active: 1 }
      18-64: { relaxed: 68, smart: 22, active: 10 }
      else: { relaxed: 7, smart: 3 }
    top:
      female 0-12: { tee: 3, sweater: 2, hoodie: 2, dress: 2, loose-tee: 1 }
      0-12: { tee: 4, hoodie: 3, sweater: 2, loose-tee: 1, jersey: 1, polo: 0.5 }
      0-17: { tee: 3, hoodie: 3.5, loose-tee: 2, sweater: 1.5, jersey: 0.7, polo: 0.5, jacket: 0.5 }
      female smart: { blouse: 5, suit-jacket: 1, dress: 2, roll-neck: 1.5, shirt: 1 }
      smart: { suit-jacket: 5, shirt: 4, roll-neck: 0.7, sweater: 1 }
      female active: { fitted-tee: 4, hoodie: 3, vest: 1.5 }
      active: { tee: 3, hoodie: 4, jersey: 1.5 }
      female 60+: { sweater: 4, blouse: 3, roll-neck: 2, jacket: 2, long-dress: 1.5, loose-tee: 1 }
      female:
        fitted-tee: 4
        sweater: 3
        jacket: 2
        blouse: 1.5
        shirt: 1.2
        loose-tee: 1.5
        hoodie: 1.2
        dress: 1.3
        long-dress: 0.9
        roll-neck: 1
      60+: { sweater: 4, shirt: 4, jacket: 4, polo: 2 }
      else: { jacket: 3.5, sweater: 3, shirt: 3, tee: 2.5, loose-tee: 2, hoodie: 2.2, polo: 1.6 }
    bottom:
      female 0-12: { jeans: 2, leggings: 3, a-line-skirt: 2, shorts: 1 }
      female 0-17: { jeans: 2, slim-jeans: 3, leggings: 2, a-line-skirt: 0.7 }
      0-17: { jeans: 5, shorts: 2, trousers: 1 }
      female suit-jacket: { trousers: 3, pencil-skirt: 2 }
      female smart: { pencil-skirt: 3, trousers: 3, a-line-skirt: 1.5 }
      suit-jacket, smart: trousers
      female active: { leggings: 5, shorts: 1 }
      active: { shorts: 2, trousers: 2, jeans: 1 }
      female 60+: { trousers: 5, long-skirt: 2, a-line-skirt: 2, jeans: 2 }
      female: { slim-jeans: 5, jeans: 3, trousers: 1.5, a-line-skirt: 1.2, long-skirt: 1, leggings: 0.8 }
      60+: { trousers: 3, jeans: 1 }
      short-sleeved: { jeans: 6, slim-jeans: 1, trousers: 2, shorts: 1.2 }
      else: { jeans: 6, slim-jeans: 1, trousers: 3 }
    shoes:
      suit-jacket, smart: { oxfords: 3, brogues: 2 }
      0-17, active, shorts, cutoffs: trainers
      60+: { brogues: 3, oxfords: 2, trainers: 2 }
      else: { trainers: 6, brogues: 1.6, oxfords: 0.6, boots: 1.6 }
    coat:
      bare-legged, sleeveless: none
      0-17: { none: 85, puffer: 9, parka: 4, gilet: 2 }
      smart: { none: 76, overcoat: 15, raincoat: 9 }
      dress, skirt, blouse: { none: 82, puffer: 4, parka: 4, raincoat: 5, overcoat: 5 }
      60+: { none: 72, puffer: 6, parka: 5, raincoat: 7, overcoat: 6, gilet: 4 }
      else: { none: 78, puffer: 6, parka: 5, raincoat: 4, overcoat: 3, gilet: 3, hi-vis: 1.5 }
    hat:
      hi-vis: { none: 1, hard-hat: 1 }
      male 60+: { none: 78, flat-cap: 14, fedora: 8, cap: 4 }
      smart: { none: 98, fedora: 2 }
      female: { none: 93, beanie: 3, cap: 3, sun-hat: 1 }
      else: { none: 85, cap: 10, beanie: 4, flat-cap: 1 }
    scarf:
      coat not hi-vis: { none: 75, scarf: 19, snood: 6 }
    glasses:
      0-17: { none: 90, round-glasses: 5, square-glasses: 5 }
      50+: { none: 54, square-glasses: 28, round-glasses: 15, sunglasses: 3 }
      else: { none: 76, square-glasses: 11, round-glasses: 8, sunglasses: 5 }
    ears:
      0-12: none
      female: { none: 62, studs: 24, hoops: 11, headphones: 3 }
      13-39: { none: 91, headphones: 6, studs: 3 }
    bag:
      hi-vis: { none: 4, backpack: 1 }
      0-17: { none: 6, backpack: 4 }
      female: { none: 56, satchel: 32, backpack: 12 }
      60+, suit-jacket: { none: 9, satchel: 1 }
      else: { none: 73, backpack: 19, satchel: 8 }
    leftHand:
      0-17: none
      smart not bag: { none: 88, briefcase: 12 }
      else: { none: 96, shopping-bag: 4 }
    rightHand:
      13-64: { none: 95, phone: 3.5, cup: 1.5 }

    topColor:
      suit-jacket: suiting
      jacket: outerwear
      0-12, jersey: { bright: 3, everyday: 1 }
      smart shirt: shirting
      blouse: { pale: 2, everyday: 1 }
      knitted: { wool: 2, everyday: 1 }
      else: everyday
    topPattern:
      smart shirt: { plain: 5, pinstripes: 1 }
      shirt: { plain: 4, checks: 3, stripes: 1.2 }
      blouse: { plain: 8, dots: 1, stripes: 0.7 }
      dress: { plain: 4, dots: 1.2, dapple: 2 }
      jersey: { plain: 2, sleeves: 2, broad-stripes: 1, sash: 0.5 }
      jacket: { plain: 8, checks: 1 }
      tee, loose-tee, fitted-tee, polo, sweater: { plain: 14, hoops: 1.4, broad-hoops: 0.6, sleeves: 0.5 }
    topTrim:
      female suit-jacket: innerColor
      suit-jacket: ties
      patterned dark: light-trim
      patterned: dark-trim
    innerColor:
      suit-jacket: shirting
      else: everyday
    bottomColor:
      suit-jacket: topColor
      jeans, slim-jeans, cutoffs: indigo
      0-12 leggings, 0-12 skirt: { bright: 1, cloth: 1 }
      leggings, active: stretch
      smart trousers: suiting
      skirt: cloth
      else: twill
    bottomPattern:
      a-line-skirt, long-skirt: { plain: 6, dots: 1, dapple: 1, checks: 1 }
    bottomTrim: &contrast
      patterned dark: light-trim
      patterned: dark-trim
    shoesColor:
      trainers: canvas
      else: leather
    coatColor:
      hi-vis: safety
      overcoat: coating
      raincoat: gabardine
      0-12: bright
      else: { outerwear: 6, bright: 1 }
    hatColor:
      hard-hat: { "#dedcd6": 2, "#d9ac35": 1 }
      sun-hat: straw
      fedora, flat-cap: coating
      0-12: bright
      cap: { outerwear: 2, everyday: 2 }
      else: wool
    hatTrim:
      bobble-hat: light-trim
    scarfColor: { wool: 3, everyday: 1 }
    scarfPattern: { plain: 4, checks: 1, broad-hoops: 0.7 }
    scarfTrim: *contrast
    glovesColor: { leather: 2, cloth: 2, wool: 1 }
    glassesColor: frames
    earsColor:
      headphones: { "#1d1e20": 3, "#d5d4d0": 1 }
      else: jewellery
    bagColor:
      satchel: { leather: 3, outerwear: 1 }
      0-12: bright
      else: outerwear

  business:
    from: city
    style:
      0-17: relaxed
      else: smart
    top:
      0-17: { shirt: 2, sweater: 2, polo: 1 }
      female: { blouse: 5, suit-jacket: 3, dress: 1.5, shirt: 1, roll-neck: 1 }
      else: { suit-jacket: 7, shirt: 3, sweater: 0.5 }
    topColor:
      suit-jacket: suiting
      shirt, polo: shirting
      blouse: { shirting: 2, pale: 2, cloth: 1 }
      else: cloth
    topPattern:
      shirt: { plain: 5, pinstripes: 1 }
    bag:
      female: { none: 5, satchel: 4, backpack: 0.5 }
      else: { none: 8, satchel: 1.2, backpack: 1 }
    leftHand:
      18+ not bag: { none: 80, briefcase: 20 }

  winter:
    from: city
    top:
      female 18+ smart: { roll-neck: 3, sweater: 1, blouse: 1 }
      smart: { suit-jacket: 3, roll-neck: 1, sweater: 1 }
      else: { sweater: 3, roll-neck: 2 }
    bottom:
      suit-jacket, smart: trousers
      60+: { trousers: 3, jeans: 1 }
      female: { slim-jeans: 5, jeans: 3, trousers: 2, leggings: 1 }
      else: { jeans: 3, trousers: 1 }
    shoes:
      smart: { oxfords: 2, brogues: 2, boots: 1 }
      else: { boots: 6, trainers: 3, brogues: 1 }
    coat:
      0-17: { puffer: 3, parka: 2 }
      smart: { overcoat: 5, raincoat: 1 }
      else: { puffer: 8, parka: 6, overcoat: 4, raincoat: 1, gilet: 1 }
    hat:
      male 60+: { none: 4, flat-cap: 4, beanie: 1.5, fedora: 1.5 }
      smart: { none: 16, beanie: 2, flat-cap: 1, fedora: 1 }
      female, 0-12: { none: 9, beanie: 5, bobble-hat: 5 }
      else: { none: 10, beanie: 7, cap: 1.5, bobble-hat: 1 }
    scarf: { none: 9, scarf: 8, snood: 3 }
    gloves: { none: 1, gloves: 1 }
    glasses:
      50+: { none: 56, square-glasses: 29, round-glasses: 15 }
      else: { none: 82, square-glasses: 10, round-glasses: 8 }

  summer:
    from: city
    style: { relaxed: 9, active: 1 }
    top:
      female 0-17: { tee: 4, loose-tee: 2, dress: 3 }
      0-17: { tee: 4, loose-tee: 3, jersey: 1, polo: 1 }
      female 60+: { blouse: 3, loose-tee: 2, long-dress: 3, dress: 1 }
      female: { fitted-tee: 4, vest: 2.5, dress: 3.5, long-dress: 2, loose-tee: 1.5, blouse: 1 }
      60+: { polo: 4, shirt: 3, loose-tee: 1.5 }
      else: { tee: 5, loose-tee: 3, polo: 3, shirt: 1.5, vest: 0.7, jersey: 0.5 }
    bottom:
      female 0-17: { shorts: 4, a-line-skirt: 2, leggings: 1 }
      female 18-39: { cutoffs: 3, shorts: 2, a-line-skirt: 3, long-skirt: 1.5, slim-jeans: 2 }
      female: { trousers: 3, a-line-skirt: 3, long-skirt: 3, shorts: 1.5 }
      60+: { trousers: 3, shorts: 2 }
      else: { shorts: 7, jeans: 2, trousers: 1 }
    shoes:
      0-17, bare-legged: trainers
      else: { trainers: 4, brogues: 1 }
    coat: none
    hat:
      female: { none: 80, sun-hat: 13, cap: 7 }
      60+: { none: 6, sun-hat: 2, cap: 2, flat-cap: 1 }
      else: { none: 77, cap: 20, sun-hat: 3 }
    glasses:
      0-12: { none: 90, sunglasses: 4, round-glasses: 3, square-glasses: 3 }
      else: { none: 58, sunglasses: 27, square-glasses: 9, round-glasses: 6 }
    topColor:
      0-12, jersey: { bright: 3, pale: 1 }
      else: { pale: 5, everyday: 3, bright: 2 }
    bottomColor:
      jeans, slim-jeans, cutoffs: { "#7189a5": 3, "#425a7a": 2 }
      leggings: stretch
      skirt: { pale: 1, everyday: 1 }
      else: { twill: 3, straw: 2 }

  supporter:
    from: city
    style: relaxed
    teamColor: "#a5232b"
    teamTrim: "#e6e4df"
    teamPattern: plain
    top:
      60+: { jersey: 3, sweater: 3, jacket: 3, polo: 1 }
      else: { jersey: 12, hoodie: 3, tee: 2, jacket: 1.5, sweater: 1, polo: 0.7 }
    bottom:
      female: { slim-jeans: 5, jeans: 3, leggings: 2 }
      60+: { trousers: 1, jeans: 1 }
      else: { jeans: 8, trousers: 1.5, shorts: 1 }
    coat:
      jersey, bare-legged: none
      else: { none: 7, puffer: 2, parka: 1, gilet: 0.5 }
    hat: { none: 72, cap: 12, beanie: 9, bobble-hat: 7 }
    scarf:
      jersey: { none: 4, scarf: 1 }
      else: { none: 2, scarf: 3 }
    bag: { none: 94, backpack: 3, satchel: 3 }
    leftHand: none
    rightHand: { none: 92, flag: 6, cup: 2, phone: 2 }
    print:
      jersey: { player: 3, none: 2 }
    topColor:
      jersey: { teamColor: 9, teamTrim: 1 }
      jacket: outerwear
      else: { teamColor: 5, teamTrim: 1, cloth: 3 }
    topPattern:
      jersey: teamPattern
    topTrim: &other-colour
      in-teamColor: teamTrim
      else: teamColor
    hatColor: { teamColor: 3, teamTrim: 0.6, cloth: 1 }
    hatPattern:
      bobble-hat: broad-hoops
    hatTrim: *other-colour
    scarfColor: teamColor
    scarfPattern: broad-hoops
    scarfTrim: teamTrim
    rightHandColor:
      flag: teamColor
    rightHandPattern:
      flag: { halves: 1, broad-hoops: 1, sash: 1 }
    rightHandTrim:
      flag: teamTrim
