branchwise: 2
title: "10. A constant-time mask meets the optimiser"
input: {file: lookup.c, flags: [-O2, --target=x86_64-linux-gnu, -ffreestanding]}
settings: {llvm: 22}
steps:
  - chapter: Code with no if
  - goto: {line: 7}
  - say: "This function reads one entry of a table without showing which. It reads them all, and a mask of all ones or all zeros keeps the wanted one."
  - say: "A jump that depends on the secret would give it away, by the time that it takes. The source has none: its only test is the loop's, on the public length."
  - goto: {line: 9}
  - ask: {question: "Line 9 is plain arithmetic. What is it in the final x86 code, at -O2?", predict: form, why: "The compiler has added a jump on the secret, and now loads only the wanted entry."}
  - expect: {form: branch}
  - chapter: Two passes
  - stop: 1
  - say: "First, instcombine sees that the mask is all ones or all zeros, and writes the line as a select. That would still take constant time."
  - stop: 2
  - continue
  - expect: {verdict: rewrite}
  - say: "Then x86-cmov-conversion finds a select that loads. A jump would save that load, so it makes one. Neither pass knows what a secret is."
  - chapter: Keeping it out
  - ask:
      question: Which change removes the cause, and not just this one pass's part in it?
      choices:
        Switching off the pass with a flag: "That works for this compiler and this target. The select stays, and another pass may make a jump of it."
        Hiding the mask's value from the compiler: "If it cannot see that the mask has only two values, it has no select to make."
        Writing the line with an if: "That is the very jump that must not be there."
      answer: 2
  - say: "An empty asm statement that claims to change the mask does that. It gives no code."
  - rewrite: {line: 8, text: "    uint64_t mask = -(uint64_t)(i == secret); __asm__(\"\" : \"+r\"(mask));"}
  - goto: {line: 7}
  - say: "Only the loop's own jump is left. To keep it so, name the secret with branchwise branches --secret, which fails in CI if a jump ever depends on it. That is no proof of constant time."
