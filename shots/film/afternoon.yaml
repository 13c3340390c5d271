# The look that the street and the composite share. `npx zx scripts/sets.mjs` makes the sky and the sets.
environment: ../../out/sets/afternoon.hdr
sun: { size: 1 }
haze: 1.5
exposure: -0.25
