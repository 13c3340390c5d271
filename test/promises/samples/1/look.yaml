sun: { azimuth: 120, elevation: 30, color: "#ffe8d0" }
exposure: 0.25
materials:
  - { crowd: shop, part: top, tint: "#ffd0d0" }
