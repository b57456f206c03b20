branchwise: 2
title: "Start here: is an if always a jump?"
input: {file: score.c, flags: [-O2, --target=x86_64-linux-gnu]}
settings: {llvm: 22}
steps:
  - chapter: Two kinds of if
  - goto: {line: 2}
  - say: "Here are five lines of C with two ifs. Space plays or pauses this lesson, and the arrow keys move back and forth."
  - say: "A compiler can make an if in two ways. A jump skips the code that is not wanted. The processor guesses which way it will go, and loses time when it guesses wrong."
  - say: "A select works out both answers and keeps one. That is a little more work, but there is nothing to guess."
  - ask: {question: "Line 2 sets a local variable to 0. Working that out costs next to nothing, and harms nobody. What do you expect it to become?", predict: form, why: "Both answers are at hand, so the compiler just picks one."}
  - expect: {form: select}
  - say: "The margin beside line 2 now says select. The final code has a cmov there, and no jump."
  - chapter: What stands in the way
  - goto: {line: 4}
  - ask:
      question: Line 4 looks much the same, but it writes through a pointer, and stays a jump. Why may the compiler not use a select there?
      choices:
        The comparison is too slow: "It is one instruction, just as on line 2."
        A select would write to memory every time: "The source writes only sometimes. That memory might be read-only, or in use by another thread."
        The compiler knows that a new best is rare: "Nothing in the code tells it that."
      answer: 2
  - expect: {form: branch}
  - chapter: Changing it
  - say: "You may know that writing every time is safe here. The compiler cannot know that, so say it in the code."
  - rewrite: {line: 4, text: "  *best = points > *best ? points : *best;"}
  - expect: {form: select}
  - say: "Now the write always happens, and only its value depends on the test. The jump has gone. To ask this about your own code, run: branchwise FILE.c"
