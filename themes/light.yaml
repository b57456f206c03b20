# For a bright room.
theme: 1
colors:
  background: "#fbfaf7"
  text: "#24292f"
  dim: "#666d78"
  border: "#bcc2cc"
  accent: "#0a5fc4"
  selection: "#e1eaf8"
  rewrite: "#15743a"
  keep: "#8a5a00"
  unknown: "#7a3fd1"
  danger: "#c4232f"
  opcode: "#0b57ad"
  register: "#0b6e6a"
  number: "#a8470c"
