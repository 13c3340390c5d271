version: 1
checksum: 64643878294f4d3243a5b4edadda193c
components:
  - body
  - head
  - hair
  - brows
  - lashes
  - top
  - bottom
  - shoes
  - coat
  - bag
note: Approved
