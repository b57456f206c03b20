# Dark, heavy strokes on white, since a projector washes out pale ones.
theme: 1
bold: true
colors:
  background: "#ffffff"
  text: "#000000"
  dim: "#4a4a4a"
  border: "#555555"
  accent: "#0033b3"
  selection: "#ffe98a"
  rewrite: "#005c1f"
  keep: "#7a3d00"
  unknown: "#5c00b3"
  danger: "#b30000"
  opcode: "#0033b3"
  register: "#004d4d"
  number: "#7a2900"
