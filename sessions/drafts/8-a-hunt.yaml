branchwise: 2
title: "8. A real hunt, from source to the hint"
input: {file: hunt.cl}
settings: {llvm: 22}
steps:
  - chapter: The cause
  - goto: {line: 4}
  - say: "A profile shows time at this if, in a hot GPU kernel. Nearly every ray hits, so a jump round line 5 would almost never be taken. This is what branchwise hunt.cl shows."
  - ask: {question: "The arm is a multiplication, an address and one store to global memory. Does LLVM remove the jump round it (rewrite) or leave it (keep)?"}
  - continue
  - expect: {verdict: keep, cause: cost, form: branch}
  - say: "It stays, and the cause is cost. That is good news: a blocker would need other code, but cost only needs other odds."
  - say: "The store alone is 80 of the model's cycles, against a budget of 9. The budget is so low because no hint arrived, and LLVM guesses even odds."
  - view: lanes
  - say: "Even that guess misleads. If half the lanes hit, a whole wave practically never skips."
  - view: code
  - chapter: The hint
  - ask: {question: "How likely must the arm be for the jump to go?", knob: probability}
  - set: {probability: 0.9}
  - expect: {verdict: keep}
  - say: "A first try of 90% would have changed nothing, and left you thinking that hints do not work."
  - set: {probability: default}
  - say: "So branchwise works out the odds, writes the hint into a copy, and compiles that to prove it. In the terminal, the key 1 shows the result."
  - remedy: 1
  - goto: {line: 9}
  - continue
  - expect: {verdict: rewrite}
  - say: "The second function has such a hint, at 99%. It has the same instructions and a budget of 106, and its jump is gone."
  - say: "These are the model's cycles, not a measurement. The last step is always to time both versions on the GPU."
