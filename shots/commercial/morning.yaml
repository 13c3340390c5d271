# The look that the three shots share.
sun: { azimuth: 38, elevation: 36, color: "#ffe9cc", size: 1.5 }
sky: { intensity: 1.15 }
