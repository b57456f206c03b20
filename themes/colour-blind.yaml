# Blue against orange, which survives the common kinds of colour blindness (after Okabe and Ito).
theme: 1
colors:
  background: "#14161c"
  text: "#e2e4e9"
  dim: "#9199aa"
  border: "#454c60"
  accent: "#ffffff"
  selection: "#2a3040"
  rewrite: "#56b4e9"
  keep: "#e69f00"
  unknown: "#cc79a7"
  danger: "#f0e442"
  opcode: "#b8d8f0"
  register: "#c5c9d3"
  number: "#e8c98a"
