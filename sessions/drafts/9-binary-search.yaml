branchwise: 2
title: "9. The binary search whose cmov turns back into a jump"
input: {file: search.c, flags: [-O2, --target=x86_64-linux-gnu, -ffreestanding]}
settings: {llvm: 22}
steps:
  - chapter: The surprise
  - goto: {line: 8}
  - say: "Which half of the array holds the key is as good as a coin toss, so a jump on line 8 would be guessed wrong half the time. The author wrote it with ?: for that reason."
  - ask: {question: "What is line 8 in the final x86 code, at -O2?", predict: form}
  - expect: {form: branch}
  - stop: 1
  - continue
  - expect: {verdict: rewrite}
  - say: "The line under the source tells the story. At its first stop all goes well: both arms are cheap, so simplifycfg makes a select."
  - chapter: The pass that undoes it
  - stop: 2
  - say: "Much later, x86-cmov-conversion looks at each select in a loop. A select must wait for its test, while a jump lets the processor guess and run ahead."
  - continue
  - expect: {verdict: rewrite}
  - say: "Here the test needs a load, so it is ready later than the two values. The next turn of the loop needs the result, so that wait is paid in every turn."
  - ask:
      question: The pass concludes that a jump is faster. What has it no way of knowing?
      choices:
        How long a load takes: "It has LLVM's tables for that, and they are what makes the test late."
        That this is a loop: "It looks only at loops, and follows two turns of this one."
        How often the guess will be wrong: "It assumes one wrong guess in four. In a binary search it is one in two."
      answer: 3
  - chapter: Telling it
  - ask: {question: "Now you try: make line 8 a select with one of its remedies.", goal: {form: select}, why: "The hint says the one thing that the pass could not know, and touches only this line. The flag changes the whole file."}
  - apply: 1
  - expect: {form: select}
  - say: "With the hint, the loop has a cmov, and its only jump is the loop's own. Time both versions: on an array too large for the cache, running ahead can still win."
