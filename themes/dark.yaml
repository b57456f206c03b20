# The default.
theme: 1
colors:
  background: "#14161c"
  text: "#d7dbe4"
  dim: "#8890a4"
  border: "#3d4458"
  accent: "#6cb6ff"
  selection: "#262d3f"
  rewrite: "#7ddc9a"
  keep: "#f0c674"
  unknown: "#c9a0ff"
  danger: "#ff7f8a"
  opcode: "#8fc7ff"
  register: "#7fd6cc"
  number: "#f3a97a"
