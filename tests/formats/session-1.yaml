# A session in format 1, with every key and step. Every release must open it: never change it.
branchwise: 1
title: Format 1
settings:
  llvm: 22
  model: [latency]
  mcpu: gfx900
  pass: execz
  function: f
  set: {branch-cost: 8}
  costs:
    from: opt 22.1.8
    llvm: 22
    mcpu: gfx900
    functions:
      - {name: g, costs: {a: 1}}
steps:
  - say: Three reciprocals cost 12 cycles.
  - goto: execz:f:bb.0
  - ask: {question: "Is it kept?"}
  - step: 2
  - step: -1
  - expect: {verdict: keep, cause: cost, total: 4}
  - continue
  - ask: {question: "At what odds does it go?", knob: probability}
  - set: {probability: "9:1"}
  - expect: {verdict: rewrite, total: 12}
  - accept
  - veto: execz:f:bb.0
  - undo
  - undo
  - redo
  - set: {probability: default, llvm: 19, model: count, mcpu: gfx1030}
  - force: execz:f:bb.0
  - veto: all
  - view: diff
  - view: overview
  - view: code
  - filter: cost
  - filter: all
  - edit:
      function: f
      text: |
        ---
        name: f
        body: |
          bb.0:
            S_CBRANCH_EXECZ %bb.2, implicit $exec
          bb.1:
            S_WAITCNT 0
          bb.2:
            S_ENDPGM 0
        ...
  - expect: {verdict: keep, cause: wait}
  - reload: |
      ---
      name: f
      body: |
        bb.0:
          S_CBRANCH_EXECZ %bb.2, implicit $exec
        bb.1:
          S_NOP 0
        bb.2:
          S_ENDPGM 0
      ...
  - expect: {verdict: rewrite}
input:
  name: f.mir
  text: |2+
    ---
    name: f
    body: |
      bb.0:
        S_CBRANCH_EXECZ %bb.2, implicit $exec
      bb.1:
        $vgpr0 = V_RCP_F32_e32 $vgpr0, implicit $mode, implicit $exec
        $vgpr0 = V_RCP_F32_e32 $vgpr0, implicit $mode, implicit $exec
        $vgpr0 = V_RCP_F32_e32 $vgpr0, implicit $mode, implicit $exec
      bb.2:
        S_ENDPGM 0
    ...
