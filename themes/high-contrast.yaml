# Pure colours on black.
theme: 1
colors:
  background: "#000000"
  text: "#ffffff"
  dim: "#c8c8c8"
  border: "#ffffff"
  accent: "#00ffff"
  selection: "#003a70"
  rewrite: "#4dff4d"
  keep: "#ffff00"
  unknown: "#ff9cff"
  danger: "#ff8080"
  opcode: "#9cdcff"
  register: "#ffffff"
  number: "#ffd27f"
