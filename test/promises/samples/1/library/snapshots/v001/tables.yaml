version: 1
checksum: 03aaf0207cc96a1c5a7c3b0de5e3e74b
order:
  - group
  - wardrobe
  - style
  - head
  - marks
  - tattoo
  - hair
  - facialHair
  - brows
  - lashes
  - top
  - bottom
  - shoes
  - coat
  - hat
  - scarf
  - gloves
  - glasses
  - ears
  - bag
  - leftHand
  - rightHand
  - mouth
  - print
growth:
  female:
    - - 3
      - 0.95
    - - 5
      - 1.09
    - - 8
      - 1.27
    - - 10
      - 1.38
    - - 12
      - 1.51
    - - 14
      - 1.6
    - - 18
      - 1.64
    - - 50
      - 1.635
    - - 90
      - 1.57
  male:
    - - 3
      - 0.96
    - - 5
      - 1.1
    - - 8
      - 1.28
    - - 10
      - 1.38
    - - 12
      - 1.49
    - - 14
      - 1.64
    - - 16
      - 1.73
    - - 19
      - 1.77
    - - 50
      - 1.765
    - - 90
      - 1.7
  bmi:
    - - 5
      - 15.4
    - - 10
      - 16.6
    - - 15
      - 19.8
    - - 20
      - 22
    - - 35
      - 24
    - - 55
      - 25.6
    - - 90
      - 24.5
populations:
  default:
    sex:
      female: 1
      male: 1
    age:
      6-12: 6
      13-19: 8
      20-34: 33
      35-49: 26
      50-64: 18
      65-85: 9
    group:
      a: 36
      b: 20
      c: 16
      d: 12
      e: 16
    wardrobe:
      city: 1
  adults:
    from: default
    age:
      20-34: 36
      35-49: 30
      50-64: 22
      65-85: 12
  children:
    from: default
    age:
      5-8: 1
      9-12: 1
  business:
    from: default
    age:
      22-34: 38
      35-49: 38
      50-66: 24
    wardrobe:
      business: 1
  supporter:
    from: default
    sex:
      female: 1
      male: 2
    wardrobe:
      supporter: 1
groups:
  common:
    head:
      oval: 3
      round: 2
      square: 2
      narrow: 2
      heart: 2
      broad: 1.5
      angular: 1.5
      gentle: 2
    marks:
      none: 8
      moles: 1.5
      freckles: 0.5
    tattoo:
      18-54:
        none: 90
        band: 4
        compass: 3
        waves: 3
    hair:
      female 0-17:
        ponytail: 6
        long: 5
        braid: 4
        bob: 3
      female 60+:
        bob: 6
        crop: 3
        side-bob: 1
        ponytail: 1.5
        tousled: 1.5
      female:
        long: 5
        ponytail: 5
        bob: 3
        braid: 2
        side-bob: 0.8
        crop: 0.7
        fringe: 0.4
      0-17:
        crop: 5
        tousled: 6
        buzz: 2
        fringe: 1
        swept-back: 1
      18-39:
        crop: 5
        tousled: 5
        swept-back: 4
        buzz: 2.5
        none: 0.5
        fringe: 0.3
        ponytail: 0.3
      else:
        crop: 5
        tousled: 3
        swept-back: 4
        buzz: 3
        none: 4
    facialHair:
      male 20+:
        none: 58
        stubble: 20
        beard: 12
        goatee: 6
        moustache: 4
    brows:
      female:
        fine: 1
        arched: 1
        soft: 1
        slender: 1
      0-14:
        soft: 1
        straight: 1
      else:
        straight: 2
        heavy: 1
        bushy: 1
        full: 1
    lashes:
      female 16+:
        short-lashes: 3
        long-lashes: 2
      else: short-lashes
    hairColor:
      "#17130f": 6
      "#261b14": 3
      "#3a271b": 1
    skin: "#d2ab98..#523a2e"
    eyes:
      brown-eyes: 9
      hazel-eyes: 1
  a:
    from: common
    blend:
      - 0.03
      - 0.05
      - 0.92
    marks:
      none: 6
      freckles: 1.6
      moles: 1.4
      ruddy: 1
    hairColor:
      "#261b14": 2
      "#412d1f": 4
      "#60452e": 3
      "#8a6a45": 2
      "#b4935f": 1.6
      "#7a3f20": 0.7
    skin: "#d2ab98..#bd937c"
    eyes:
      blue-eyes: 3
      grey-eyes: 2
      green-eyes: 2
      hazel-eyes: 2
      brown-eyes: 3
  b:
    from: common
    blend:
      - 0.17
      - 0.2
      - 0.63
    skin: "#c0997e..#9d7459"
    eyes:
      brown-eyes: 6
      hazel-eyes: 3
      green-eyes: 1
  c:
    from: common
    blend:
      - 0.02
      - 0.93
      - 0.05
    facialHair:
      male 20+:
        none: 82
        stubble: 10
        goatee: 5
        moustache: 3
    skin: "#cfab90..#b58e70"
  d:
    from: common
    blend:
      - 0.25
      - 0.17
      - 0.58
    skin: "#a87f62..#7c5942"
  e:
    from: common
    blend:
      - 0.9
      - 0.03
      - 0.07
    hair:
      female:
        afro: 3
        braid: 4
        ponytail: 3
        bob: 2
        long: 2
        buzz: 0.4
      0-17:
        buzz: 6
        afro: 2
        crop: 1
      else:
        buzz: 6
        none: 3
        afro: 1.5
        crop: 1.5
        swept-back: 1
    hairColor:
      "#17130f": 5
      "#261b14": 1
    skin: "#8c6549..#523a2e"
wardrobes:
  city:
    style:
      0-17:
        relaxed: 4
        active: 1
      18-64:
        relaxed: 68
        smart: 22
        active: 10
      else:
        relaxed: 7
        smart: 3
    top:
      female 0-12:
        tee: 3
        sweater: 2
        hoodie: 2
        dress: 2
        loose-tee: 1
      0-12:
        tee: 4
        hoodie: 3
        sweater: 2
        loose-tee: 1
        jersey: 1
        polo: 0.5
      0-17:
        tee: 3
        hoodie: 3.5
        loose-tee: 2
        sweater: 1.5
        jersey: 0.7
        polo: 0.5
        jacket: 0.5
      female smart:
        blouse: 5
        suit-jacket: 1
        dress: 2
        roll-neck: 1.5
        shirt: 1
      smart:
        suit-jacket: 5
        shirt: 4
        roll-neck: 0.7
        sweater: 1
      female active:
        fitted-tee: 4
        hoodie: 3
        vest: 1.5
      active:
        tee: 3
        hoodie: 4
        jersey: 1.5
      female 60+:
        sweater: 4
        blouse: 3
        roll-neck: 2
        jacket: 2
        long-dress: 1.5
        loose-tee: 1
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
      60+:
        sweater: 4
        shirt: 4
        jacket: 4
        polo: 2
      else:
        jacket: 3.5
        sweater: 3
        shirt: 3
        tee: 2.5
        loose-tee: 2
        hoodie: 2.2
        polo: 1.6
    bottom:
      female 0-12:
        jeans: 2
        leggings: 3
        a-line-skirt: 2
        shorts: 1
      female 0-17:
        jeans: 2
        slim-jeans: 3
        leggings: 2
        a-line-skirt: 0.7
      0-17:
        jeans: 5
        shorts: 2
        trousers: 1
      female suit-jacket:
        trousers: 3
        pencil-skirt: 2
      female smart:
        pencil-skirt: 3
        trousers: 3
        a-line-skirt: 1.5
      suit-jacket, smart: trousers
      female active:
        leggings: 5
        shorts: 1
      active:
        shorts: 2
        trousers: 2
        jeans: 1
      female 60+:
        trousers: 5
        long-skirt: 2
        a-line-skirt: 2
        jeans: 2
      female:
        slim-jeans: 5
        jeans: 3
        trousers: 1.5
        a-line-skirt: 1.2
        long-skirt: 1
        leggings: 0.8
      60+:
        trousers: 3
        jeans: 1
      short-sleeved:
        jeans: 6
        slim-jeans: 1
        trousers: 2
        shorts: 1.2
      else:
        jeans: 6
        slim-jeans: 1
        trousers: 3
    shoes:
      suit-jacket, smart:
        oxfords: 3
        brogues: 2
      0-17, active, shorts, cutoffs: trainers
      60+:
        brogues: 3
        oxfords: 2
        trainers: 2
      else:
        trainers: 6
        brogues: 1.6
        oxfords: 0.6
        boots: 1.6
    coat:
      bare-legged, sleeveless: none
      0-17:
        none: 85
        puffer: 9
        parka: 4
        gilet: 2
      smart:
        none: 76
        overcoat: 15
        raincoat: 9
      dress, skirt, blouse:
        none: 82
        puffer: 4
        parka: 4
        raincoat: 5
        overcoat: 5
      60+:
        none: 72
        puffer: 6
        parka: 5
        raincoat: 7
        overcoat: 6
        gilet: 4
      else:
        none: 78
        puffer: 6
        parka: 5
        raincoat: 4
        overcoat: 3
        gilet: 3
        hi-vis: 1.5
    hat:
      hi-vis:
        none: 1
        hard-hat: 1
      male 60+:
        none: 78
        flat-cap: 14
        fedora: 8
        cap: 4
      smart:
        none: 98
        fedora: 2
      female:
        none: 93
        beanie: 3
        cap: 3
        sun-hat: 1
      else:
        none: 85
        cap: 10
        beanie: 4
        flat-cap: 1
    scarf:
      coat not hi-vis:
        none: 75
        scarf: 19
        snood: 6
    glasses:
      0-17:
        none: 90
        round-glasses: 5
        square-glasses: 5
      50+:
        none: 54
        square-glasses: 28
        round-glasses: 15
        sunglasses: 3
      else:
        none: 76
        square-glasses: 11
        round-glasses: 8
        sunglasses: 5
    ears:
      0-12: none
      female:
        none: 62
        studs: 24
        hoops: 11
        headphones: 3
      13-39:
        none: 91
        headphones: 6
        studs: 3
    bag:
      hi-vis:
        none: 4
        backpack: 1
      0-17:
        none: 6
        backpack: 4
      female:
        none: 56
        satchel: 32
        backpack: 12
      60+, suit-jacket:
        none: 9
        satchel: 1
      else:
        none: 73
        backpack: 19
        satchel: 8
    leftHand:
      0-17: none
      smart not bag:
        none: 88
        briefcase: 12
      else:
        none: 96
        shopping-bag: 4
    rightHand:
      13-64:
        none: 95
        phone: 3.5
        cup: 1.5
    innerColor:
      suit-jacket: shirting
      else: everyday
    topColor:
      suit-jacket: suiting
      jacket: outerwear
      0-12, jersey:
        bright: 3
        everyday: 1
      smart shirt: shirting
      blouse:
        pale: 2
        everyday: 1
      knitted:
        wool: 2
        everyday: 1
      else: everyday
    topPattern:
      smart shirt:
        plain: 5
        pinstripes: 1
      shirt:
        plain: 4
        checks: 3
        stripes: 1.2
      blouse:
        plain: 8
        dots: 1
        stripes: 0.7
      dress:
        plain: 4
        dots: 1.2
        dapple: 2
      jersey:
        plain: 2
        sleeves: 2
        broad-stripes: 1
        sash: 0.5
      jacket:
        plain: 8
        checks: 1
      tee, loose-tee, fitted-tee, polo, sweater:
        plain: 14
        hoops: 1.4
        broad-hoops: 0.6
        sleeves: 0.5
    topTrim:
      female suit-jacket: innerColor
      suit-jacket: ties
      patterned dark: light-trim
      patterned: dark-trim
    bottomColor:
      suit-jacket: topColor
      jeans, slim-jeans, cutoffs: indigo
      0-12 leggings, 0-12 skirt:
        bright: 1
        cloth: 1
      leggings, active: stretch
      smart trousers: suiting
      skirt: cloth
      else: twill
    bottomPattern:
      a-line-skirt, long-skirt:
        plain: 6
        dots: 1
        dapple: 1
        checks: 1
    bottomTrim:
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
      else:
        outerwear: 6
        bright: 1
    hatColor:
      hard-hat:
        "#dedcd6": 2
        "#d9ac35": 1
      sun-hat: straw
      fedora, flat-cap: coating
      0-12: bright
      cap:
        outerwear: 2
        everyday: 2
      else: wool
    hatTrim:
      bobble-hat: light-trim
    scarfColor:
      wool: 3
      everyday: 1
    scarfPattern:
      plain: 4
      checks: 1
      broad-hoops: 0.7
    scarfTrim:
      patterned dark: light-trim
      patterned: dark-trim
    glovesColor:
      leather: 2
      cloth: 2
      wool: 1
    glassesColor: frames
    earsColor:
      headphones:
        "#1d1e20": 3
        "#d5d4d0": 1
      else: jewellery
    bagColor:
      satchel:
        leather: 3
        outerwear: 1
      0-12: bright
      else: outerwear
  business:
    from: city
    style:
      0-17: relaxed
      else: smart
    top:
      0-17:
        shirt: 2
        sweater: 2
        polo: 1
      female:
        blouse: 5
        suit-jacket: 3
        dress: 1.5
        shirt: 1
        roll-neck: 1
      else:
        suit-jacket: 7
        shirt: 3
        sweater: 0.5
    bag:
      female:
        none: 5
        satchel: 4
        backpack: 0.5
      else:
        none: 8
        satchel: 1.2
        backpack: 1
    leftHand:
      18+ not bag:
        none: 80
        briefcase: 20
    topColor:
      suit-jacket: suiting
      shirt, polo: shirting
      blouse:
        shirting: 2
        pale: 2
        cloth: 1
      else: cloth
    topPattern:
      shirt:
        plain: 5
        pinstripes: 1
  winter:
    from: city
    top:
      female 18+ smart:
        roll-neck: 3
        sweater: 1
        blouse: 1
      smart:
        suit-jacket: 3
        roll-neck: 1
        sweater: 1
      else:
        sweater: 3
        roll-neck: 2
    bottom:
      suit-jacket, smart: trousers
      60+:
        trousers: 3
        jeans: 1
      female:
        slim-jeans: 5
        jeans: 3
        trousers: 2
        leggings: 1
      else:
        jeans: 3
        trousers: 1
    shoes:
      smart:
        oxfords: 2
        brogues: 2
        boots: 1
      else:
        boots: 6
        trainers: 3
        brogues: 1
    coat:
      0-17:
        puffer: 3
        parka: 2
      smart:
        overcoat: 5
        raincoat: 1
      else:
        puffer: 8
        parka: 6
        overcoat: 4
        raincoat: 1
        gilet: 1
    hat:
      male 60+:
        none: 4
        flat-cap: 4
        beanie: 1.5
        fedora: 1.5
      smart:
        none: 16
        beanie: 2
        flat-cap: 1
        fedora: 1
      female, 0-12:
        none: 9
        beanie: 5
        bobble-hat: 5
      else:
        none: 10
        beanie: 7
        cap: 1.5
        bobble-hat: 1
    scarf:
      none: 9
      scarf: 8
      snood: 3
    gloves:
      none: 1
      gloves: 1
    glasses:
      50+:
        none: 56
        square-glasses: 29
        round-glasses: 15
      else:
        none: 82
        square-glasses: 10
        round-glasses: 8
  summer:
    from: city
    style:
      relaxed: 9
      active: 1
    top:
      female 0-17:
        tee: 4
        loose-tee: 2
        dress: 3
      0-17:
        tee: 4
        loose-tee: 3
        jersey: 1
        polo: 1
      female 60+:
        blouse: 3
        loose-tee: 2
        long-dress: 3
        dress: 1
      female:
        fitted-tee: 4
        vest: 2.5
        dress: 3.5
        long-dress: 2
        loose-tee: 1.5
        blouse: 1
      60+:
        polo: 4
        shirt: 3
        loose-tee: 1.5
      else:
        tee: 5
        loose-tee: 3
        polo: 3
        shirt: 1.5
        vest: 0.7
        jersey: 0.5
    bottom:
      female 0-17:
        shorts: 4
        a-line-skirt: 2
        leggings: 1
      female 18-39:
        cutoffs: 3
        shorts: 2
        a-line-skirt: 3
        long-skirt: 1.5
        slim-jeans: 2
      female:
        trousers: 3
        a-line-skirt: 3
        long-skirt: 3
        shorts: 1.5
      60+:
        trousers: 3
        shorts: 2
      else:
        shorts: 7
        jeans: 2
        trousers: 1
    shoes:
      0-17, bare-legged: trainers
      else:
        trainers: 4
        brogues: 1
    coat: none
    hat:
      female:
        none: 80
        sun-hat: 13
        cap: 7
      60+:
        none: 6
        sun-hat: 2
        cap: 2
        flat-cap: 1
      else:
        none: 77
        cap: 20
        sun-hat: 3
    glasses:
      0-12:
        none: 90
        sunglasses: 4
        round-glasses: 3
        square-glasses: 3
      else:
        none: 58
        sunglasses: 27
        square-glasses: 9
        round-glasses: 6
    topColor:
      0-12, jersey:
        bright: 3
        pale: 1
      else:
        pale: 5
        everyday: 3
        bright: 2
    bottomColor:
      jeans, slim-jeans, cutoffs:
        "#7189a5": 3
        "#425a7a": 2
      leggings: stretch
      skirt:
        pale: 1
        everyday: 1
      else:
        twill: 3
        straw: 2
  supporter:
    from: city
    style: relaxed
    top:
      60+:
        jersey: 3
        sweater: 3
        jacket: 3
        polo: 1
      else:
        jersey: 12
        hoodie: 3
        tee: 2
        jacket: 1.5
        sweater: 1
        polo: 0.7
    bottom:
      female:
        slim-jeans: 5
        jeans: 3
        leggings: 2
      60+:
        trousers: 1
        jeans: 1
      else:
        jeans: 8
        trousers: 1.5
        shorts: 1
    coat:
      jersey, bare-legged: none
      else:
        none: 7
        puffer: 2
        parka: 1
        gilet: 0.5
    hat:
      none: 72
      cap: 12
      beanie: 9
      bobble-hat: 7
    scarf:
      jersey:
        none: 4
        scarf: 1
      else:
        none: 2
        scarf: 3
    bag:
      none: 94
      backpack: 3
      satchel: 3
    leftHand: none
    rightHand:
      none: 92
      flag: 6
      cup: 2
      phone: 2
    print:
      jersey:
        player: 3
        none: 2
    teamColor: "#a5232b"
    teamPattern: plain
    teamTrim: "#e6e4df"
    topColor:
      jersey:
        teamColor: 9
        teamTrim: 1
      jacket: outerwear
      else:
        teamColor: 5
        teamTrim: 1
        cloth: 3
    topPattern:
      jersey: teamPattern
    topTrim:
      in-teamColor: teamTrim
      else: teamColor
    hatColor:
      teamColor: 3
      teamTrim: 0.6
      cloth: 1
    hatPattern:
      bobble-hat: broad-hoops
    hatTrim:
      in-teamColor: teamTrim
      else: teamColor
    scarfColor: teamColor
    scarfPattern: broad-hoops
    scarfTrim: teamTrim
    rightHandColor:
      flag: teamColor
    rightHandPattern:
      flag:
        halves: 1
        broad-hoops: 1
        sash: 1
    rightHandTrim:
      flag: teamTrim
  staff:
    from: city
    top:
      0-17: tee
      else:
        polo: 3
        shirt: 1
    topColor: house
robot:
  skin:
    "#c9cbcd": 4
    "#8b9096": 3
    "#3d4147": 2
    "#c4772c": 1
    "#b89a33": 1
    "#3f5f86": 1
    "#8a2f2a": 0.7
  eyes:
    "#62c8e8": 3
    "#f0b040": 1
  innerColor:
    "#232427": 3
    "#45484d": 1
sliders:
  muscle:
    - -0.6
    - 0.6
  legLength:
    - -0.3
    - 0.3
  armLength:
    - -0.25
    - 0.25
  neck:
    - -0.5
    - 0.5
  shoulders:
    - -0.5
    - 0.5
  hips:
    - -0.35
    - 0.35
face:
  headWidth:
    - -0.4
    - 0.4
  headShape:
    - -0.5
    - 0.5
  headTaper:
    - -0.5
    - 0.5
  headFat:
    - -0.3
    - 0.3
  noseWidth:
    - -0.7
    - 0.7
  noseLength:
    - -0.7
    - 0.7
  noseDepth:
    - -0.7
    - 0.7
  noseCurve:
    - -0.7
    - 0.7
  mouthWidth:
    - -0.7
    - 0.7
  mouthHeight:
    - -0.7
    - 0.7
  mouthCorners:
    - -0.05
    - 0.65
  chinWidth:
    - -0.7
    - 0.7
  chinHeight:
    - -0.6
    - 0.6
  chinDepth:
    - -0.6
    - 0.6
  browHeight:
    - -0.7
    - 0.7
  eyeSpacing:
    - -0.6
    - 0.6
  eyeOpening:
    - -0.55
    - 0.25
  cheekbones:
    - -0.7
    - 0.7
heads:
  oval:
    headShape:
      - -0.8
      - -0.2
    chinWidth:
      - -0.6
      - 0.2
  round:
    headTaper:
      - 0.2
      - 0.8
    headFat:
      - 0
      - 0.4
    noseLength:
      - -0.7
      - 0.2
    chinHeight:
      - -0.7
      - 0
  square:
    headShape:
      - 0.3
      - 0.8
    chinWidth:
      - 0.1
      - 0.8
    chinDepth:
      - -0.1
      - 0.6
  narrow:
    headWidth:
      - -0.7
      - -0.2
    noseLength:
      - 0
      - 0.8
    chinHeight:
      - 0.1
      - 0.7
    eyeSpacing:
      - -0.6
      - 0.1
  heart:
    headTaper:
      - -0.8
      - -0.3
    chinWidth:
      - -0.8
      - -0.1
    cheekbones:
      - 0
      - 0.7
  broad:
    headWidth:
      - 0.2
      - 0.6
    noseWidth:
      - 0
      - 0.8
    mouthWidth:
      - 0
      - 0.7
    eyeSpacing:
      - 0
      - 0.6
  angular:
    headFat:
      - -0.5
      - -0.1
    noseDepth:
      - 0
      - 0.7
    noseCurve:
      - 0
      - 0.8
    cheekbones:
      - 0.2
      - 0.8
  gentle:
    headFat:
      - 0
      - 0.3
    noseDepth:
      - -0.7
      - 0
    noseCurve:
      - -0.7
      - 0
    chinDepth:
      - -0.6
      - 0.1
palettes:
  brown-eyes: "#3a2416..#55361f"
  hazel-eyes: "#6b4c28..#77683a"
  green-eyes: "#55683f..#647a58"
  grey-eyes: "#6c767c..#858d90"
  blue-eyes: "#506a85..#7790a6"
  everyday:
    "#e3e1dc": 3
    "#202124": 3
    "#85878a": 2
    "#4a4c50": 1.5
    "#26324d": 2.5
    "#456a9b": 1.5
    "#9db6d1": 1.5
    "#9c2b2b": 1.2
    "#5e2230": 1.2
    "#56603f": 1.2
    "#28503f": 1
    "#c9b798": 1.3
    "#c49a38": 0.7
    "#bd6238": 0.7
    "#d3a0a6": 0.7
    "#2f7a80": 0.7
    "#5d4673": 0.5
    "#9bb49c": 0.6
  bright:
    "#b5352f": 2
    "#2f62ad": 2
    "#d9ac35": 1.5
    "#3c8a55": 1.5
    "#d2742e": 1
    "#d88aa4": 1.2
    "#3e9ca6": 1.2
    "#74519b": 0.8
    "#e3e1dc": 1
  pale:
    "#e6e4df": 5
    "#d9ccb2": 2
    "#a9c3dc": 2.5
    "#dcb3b6": 1.5
    "#b1c7ae": 1.5
    "#dfcd8a": 1
    "#dba384": 1
    "#bbb0d0": 0.7
  wool:
    "#26272a": 3
    "#4a4c50": 2.5
    "#8a8b8c": 2
    "#28324a": 2.5
    "#cfc4ad": 2
    "#5e2230": 1.5
    "#2d4a3e": 1.2
    "#a67c38": 0.8
    "#8f4a2e": 0.8
    "#932c2c": 0.8
  shirting:
    "#e8e7e3": 5
    "#b4c8de": 3
    "#d9c3c6": 0.7
    "#bfc1c4": 1
  outerwear:
    "#232427": 3.5
    "#4d523b": 2.5
    "#28324a": 2.5
    "#5c4330": 1.5
    "#9a8565": 1.5
    "#5f6164": 1.2
    "#652a2a": 0.7
  coating:
    "#222327": 3
    "#3d3f44": 2.5
    "#252e45": 2.5
    "#9c7b52": 1.6
    "#77787a": 1
    "#5a2530": 0.4
  gabardine:
    "#b09c78": 4
    "#28324a": 2
    "#232427": 1.5
    "#6b6a52": 1
  suiting:
    "#222327": 3
    "#252e45": 3
    "#404247": 3
    "#6f7177": 1.2
    "#51453b": 0.6
  ties:
    "#7c2029": 2
    "#2b3f72": 2
    "#333438": 1
    "#a1803a": 0.5
    "#2f5746": 0.5
  indigo:
    "#2b3850": 4
    "#425a7a": 3
    "#7189a5": 1.5
    "#222327": 2.5
    "#54565b": 1
  twill:
    "#998a6c": 3
    "#27304a": 2.5
    "#202124": 2.5
    "#55575c": 2
    "#4c503d": 1.2
    "#bfb49b": 1
    "#5c4634": 0.8
  cloth:
    "#202124": 4
    "#27304a": 2
    "#55575c": 2
    "#5a2530": 1
    "#a39176": 1
    "#2d4a3e": 0.7
  stretch:
    "#1d1e20": 6
    "#3a3c40": 2
    "#27304a": 1.5
    "#4d2835": 0.5
  leather:
    "#1f1d1c": 4
    "#4a2f1f": 2
    "#74492a": 1
  canvas:
    "#cfcdc8": 3
    "#26272a": 3
    "#707277": 2
    "#303c58": 1
    "#7b2b2b": 0.4
  straw:
    "#c9b488": 3
    "#d9d3c3": 2
    "#8d8463": 1
  safety:
    "#c4d22e": 2
    "#e2701f": 1
  frames:
    "#1c1b1b": 5
    "#4a2f1f": 2.5
    "#8d8f92": 1.5
    "#a58a4d": 0.8
  jewellery:
    "#c9a550": 1
    "#bfc1c4": 1
  light-trim:
    "#dedcd6": 5
    "#a9adb2": 1.5
    "#c9b798": 1
  dark-trim:
    "#26324d": 4
    "#2a2b2e": 2.5
    "#456a9b": 1.5
    "#7c2b2e": 1
  house:
    "#28503f": 3
    "#26324d..#456a9b": 1
parts:
  crop:
    zones:
      - hair
    tags:
      - short-hair
    excludes: []
    requires: []
    rarity: 1
  tousled:
    zones:
      - hair
    tags:
      - short-hair
    excludes: []
    requires: []
    rarity: 1
  swept-back:
    zones:
      - hair
    tags:
      - short-hair
    excludes: []
    requires: []
    rarity: 1
  fringe:
    zones:
      - hair
    tags:
      - short-hair
    excludes: []
    requires: []
    rarity: 1
  buzz:
    zones:
      - hair
    tags:
      - short-hair
    excludes: []
    requires: []
    rarity: 1
  bob:
    zones:
      - hair
    tags:
      - medium-hair
      - over-the-eye
    excludes: []
    requires: []
    rarity: 1
  side-bob:
    zones:
      - hair
    tags:
      - medium-hair
      - over-the-eye
    excludes: []
    requires: []
    rarity: 1.5
  long:
    zones:
      - hair
    tags:
      - long-hair
    excludes: []
    requires: []
    rarity: 1
  braid:
    zones:
      - hair
    tags:
      - long-hair
    excludes: []
    requires: []
    rarity: 1
  ponytail:
    zones:
      - hair
    tags:
      - long-hair
    excludes: []
    requires: []
    rarity: 1
  afro:
    zones:
      - hair
    tags:
      - big-hair
    excludes: []
    requires: []
    rarity: 1.2
  stubble:
    zones:
      - facialHair
    tags:
      - adult
    excludes: []
    requires: []
    rarity: 1
  moustache:
    zones:
      - facialHair
    tags:
      - adult
    excludes: []
    requires: []
    rarity: 1
  goatee:
    zones:
      - facialHair
    tags:
      - adult
    excludes: []
    requires: []
    rarity: 1
  beard:
    zones:
      - facialHair
    tags:
      - adult
    excludes: []
    requires: []
    rarity: 1
  fine:
    zones:
      - brows
    tags:
      - brows
    excludes: []
    requires: []
    rarity: 1
  arched:
    zones:
      - brows
    tags:
      - brows
    excludes: []
    requires: []
    rarity: 1
  soft:
    zones:
      - brows
    tags:
      - brows
    excludes: []
    requires: []
    rarity: 1
  slender:
    zones:
      - brows
    tags:
      - brows
    excludes: []
    requires: []
    rarity: 1
  straight:
    zones:
      - brows
    tags:
      - brows
    excludes: []
    requires: []
    rarity: 1
  heavy:
    zones:
      - brows
    tags:
      - brows
    excludes: []
    requires: []
    rarity: 1
  bushy:
    zones:
      - brows
    tags:
      - brows
    excludes: []
    requires: []
    rarity: 1
  full:
    zones:
      - brows
    tags:
      - brows
    excludes: []
    requires: []
    rarity: 1
  short-lashes:
    zones:
      - lashes
    tags:
      - lashes
    excludes: []
    requires: []
    rarity: 1
  long-lashes:
    zones:
      - lashes
    tags:
      - lashes
    excludes: []
    requires: []
    rarity: 1
  tee:
    zones:
      - top
    tags:
      - casual
      - short-sleeved
    excludes: []
    requires: []
    rarity: 1
  loose-tee:
    zones:
      - top
    tags:
      - casual
      - short-sleeved
    excludes: []
    requires: []
    rarity: 1
  fitted-tee:
    zones:
      - top
    tags:
      - casual
      - short-sleeved
    excludes: []
    requires: []
    rarity: 1
  polo:
    zones:
      - top
    tags:
      - casual
      - short-sleeved
      - collared
    excludes: []
    requires: []
    rarity: 1
  jersey:
    zones:
      - top
    tags:
      - sport
      - short-sleeved
    excludes: []
    requires: []
    rarity: 1
  vest:
    zones:
      - top
    tags:
      - casual
      - sleeveless
    excludes: []
    requires: []
    rarity: 1
  sweater:
    zones:
      - top
    tags:
      - knitted
    excludes: []
    requires: []
    rarity: 1
  roll-neck:
    zones:
      - top
    tags:
      - knitted
    excludes: []
    requires: []
    rarity: 1
  hoodie:
    zones:
      - top
    tags:
      - casual
      - hooded
    excludes: []
    requires: []
    rarity: 1
  shirt:
    zones:
      - top
    tags:
      - collared
    excludes: []
    requires: []
    rarity: 1
  blouse:
    zones:
      - top
    tags:
      - formal
      - collared
    excludes: []
    requires: []
    rarity: 1
  jacket:
    zones:
      - top
    tags:
      - casual
      - collared
      - outer
    excludes: []
    requires: []
    rarity: 1
  suit-jacket:
    zones:
      - top
    tags:
      - formal
      - collared
      - outer
    excludes: []
    requires: []
    rarity: 1
  dress:
    zones:
      - top
    tags:
      - dress
    excludes:
      - bottom
    requires: []
    rarity: 1
  long-dress:
    zones:
      - top
    tags:
      - dress
    excludes:
      - bottom
    requires: []
    rarity: 1
  jeans:
    zones:
      - bottom
    tags:
      - casual
      - denim
    excludes: []
    requires: []
    rarity: 1
  slim-jeans:
    zones:
      - bottom
    tags:
      - casual
      - denim
    excludes: []
    requires: []
    rarity: 1
  trousers:
    zones:
      - bottom
    tags:
      - formal
    excludes: []
    requires: []
    rarity: 1
  leggings:
    zones:
      - bottom
    tags:
      - sport
    excludes: []
    requires: []
    rarity: 1
  shorts:
    zones:
      - bottom
    tags:
      - casual
      - bare-legged
    excludes: []
    requires: []
    rarity: 1
  cutoffs:
    zones:
      - bottom
    tags:
      - casual
      - denim
      - bare-legged
      - adult
    excludes: []
    requires: []
    rarity: 1
  pencil-skirt:
    zones:
      - bottom
    tags:
      - formal
      - skirt
    excludes: []
    requires: []
    rarity: 1
  a-line-skirt:
    zones:
      - bottom
    tags:
      - skirt
    excludes: []
    requires: []
    rarity: 1
  long-skirt:
    zones:
      - bottom
    tags:
      - skirt
    excludes: []
    requires: []
    rarity: 1
  brogues:
    zones:
      - shoes
    tags:
      - formal
    excludes: []
    requires: []
    rarity: 1
  oxfords:
    zones:
      - shoes
    tags:
      - formal
    excludes: []
    requires: []
    rarity: 1
  trainers:
    zones:
      - shoes
    tags:
      - sport
    excludes: []
    requires: []
    rarity: 1
  boots:
    zones:
      - shoes
    tags:
      - casual
    excludes: []
    requires: []
    rarity: 1
  overcoat:
    zones:
      - coat
    tags:
      - long-coat
    excludes:
      - hooded
      - a-line-skirt
      - long-skirt
      - dress
    requires: []
    rarity: 1
  raincoat:
    zones:
      - coat
    tags:
      - long-coat
    excludes:
      - hooded
      - a-line-skirt
      - long-skirt
      - dress
    requires: []
    rarity: 1
  parka:
    zones:
      - coat
    tags:
      - warm
      - hooded-coat
    excludes:
      - hooded
      - outer
    requires: []
    rarity: 1
  puffer:
    zones:
      - coat
    tags:
      - warm
    excludes:
      - hooded
      - outer
    requires: []
    rarity: 1
  gilet:
    zones:
      - coat
    tags:
      - sleeveless-coat
    excludes:
      - hooded
      - outer
    requires: []
    rarity: 1
  hi-vis:
    zones:
      - coat
    tags:
      - sleeveless-coat
    excludes:
      - hooded
      - outer
    requires: []
    rarity: 2
  cap:
    zones:
      - hat
    tags:
      - brimmed
    excludes:
      - big-hair
    requires: []
    rarity: 1
  flat-cap:
    zones:
      - hat
    tags:
      - brimmed
    excludes:
      - big-hair
    requires: []
    rarity: 1
  sun-hat:
    zones:
      - hat
    tags:
      - brimmed
    excludes:
      - big-hair
    requires: []
    rarity: 1
  fedora:
    zones:
      - hat
    tags:
      - brimmed
    excludes:
      - big-hair
    requires: []
    rarity: 2
  hard-hat:
    zones:
      - hat
    tags:
      - brimmed
    excludes:
      - big-hair
    requires: []
    rarity: 1
  beanie:
    zones:
      - hat
    tags:
      - knitted-hat
    excludes:
      - big-hair
    requires: []
    rarity: 1
  bobble-hat:
    zones:
      - hat
    tags:
      - knitted-hat
    excludes:
      - big-hair
    requires: []
    rarity: 1.2
  scarf:
    zones:
      - scarf
    tags:
      - warm
    excludes:
      - hooded
    requires: []
    rarity: 1
  snood:
    zones:
      - scarf
    tags:
      - warm
    excludes:
      - hooded
    requires: []
    rarity: 1
  gloves:
    zones:
      - gloves
    tags:
      - warm
    excludes: []
    requires: []
    rarity: 1
  round-glasses:
    zones:
      - glasses
    tags:
      - eyewear
    excludes:
      - over-the-eye
    requires: []
    rarity: 1
  square-glasses:
    zones:
      - glasses
    tags:
      - eyewear
    excludes:
      - over-the-eye
    requires: []
    rarity: 1
  sunglasses:
    zones:
      - glasses
    tags:
      - eyewear
    excludes:
      - over-the-eye
    requires: []
    rarity: 1
  studs:
    zones:
      - ears
    tags:
      - earrings
    excludes: []
    requires: []
    rarity: 1
  hoops:
    zones:
      - ears
    tags:
      - earrings
    excludes: []
    requires: []
    rarity: 1
  headphones:
    zones:
      - ears
    tags:
      - over-ear
    excludes:
      - hat
      - big-hair
    requires: []
    rarity: 1.5
  backpack:
    zones:
      - bag
    tags:
      - worn-bag
    excludes:
      - hooded-coat
    requires: []
    rarity: 1
  satchel:
    zones:
      - bag
    tags:
      - worn-bag
    excludes: []
    requires: []
    rarity: 1
  phone:
    zones:
      - leftHand
      - rightHand
    tags:
      - prop
    excludes: []
    requires: []
    rarity: 1
  cup:
    zones:
      - leftHand
      - rightHand
    tags:
      - prop
    excludes: []
    requires: []
    rarity: 1
  flag:
    zones:
      - leftHand
      - rightHand
    tags:
      - prop
    excludes: []
    requires: []
    rarity: 2
  briefcase:
    zones:
      - leftHand
      - rightHand
    tags:
      - prop
      - carried
    excludes: []
    requires: []
    rarity: 1
  shopping-bag:
    zones:
      - leftHand
      - rightHand
    tags:
      - prop
      - carried
    excludes: []
    requires: []
    rarity: 1
  whistle:
    zones:
      - mouth
    tags:
      - prop
    excludes: []
    requires: []
    rarity: 1
tiers:
  reveal:
    tattoo:
      18+:
        band: 1
        compass: 1
        waves: 1
    facialHair:
      male: stubble
    glasses:
      round-glasses: 1
      square-glasses: 1
      sunglasses: 1
    ears:
      studs: 2
      hoops: 1
  chains:
    hair:
      - - buzz
        - crop
        - tousled
        - swept-back
      - - fringe
        - bob
        - long
        - braid
    facialHair:
      - - stubble
        - goatee
        - beard
