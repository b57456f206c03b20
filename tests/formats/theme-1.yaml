# A theme in format 1, with every key. Every release must open it: never change it.
theme: 1
base: light
bold: true
colors:
  background: "#102030"
  text: white
  dim: 245
  border: default
  accent: lightblue
  selection: "#203040"
  rewrite: green
  keep: yellow
  unknown: magenta
  danger: red
  opcode: cyan
  register: "#80ffff"
  number: "#ffc080"
