# The look that the three shots share.
environment: { file: ../../out/sets/afternoon.hdr, rotation: -8 }
sun: { size: 1.5 }
haze: 2
exposure: -0.2
