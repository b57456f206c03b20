//! Writing a lesson, checking it, and reading it as a page.

use crate::support::{Sandbox, example_mir, in_browser, project, run};
use crate::terminal::Terminal;

const LESSON: &str = "branchwise: 2
title: Halves
input: {file: search.c, flags: [-O2]}
steps:
  - goto: {line: 8}
  - ask: {question: 'What is line 8?', predict: form}
  - ask: {question: 'Who did that?', choices: [the front end, a late pass], answer: a late pass}
";

fn with_lesson(text: &str) -> Sandbox {
    let sandbox = Sandbox::with("course/lesson.yaml", text);
    sandbox.write("course/search.c", std::fs::read(project("sessions/drafts/search.c")).unwrap());
    sandbox
}

#[test]
#[ignore = "needs LLVM"]
fn a_short_lesson_is_packed_and_then_taken_with_no_compiler_and_no_file() {
    let sandbox = with_lesson(LESSON);
    let packed = sandbox.run(&["pack", "course/lesson.yaml", "-o", "out.yaml", "--llvm", "22"]);
    assert!(packed.stderr.contains("running: clang -O2 search.c"), "{packed:?}");
    packed.ok();
    std::fs::remove_dir_all(sandbox.path("course")).unwrap();
    let mut terminal = Terminal::with_variables(&sandbox, &["out.yaml"], &[("PATH", "")]);
    terminal.sees("What is line 8?").sees("8 ?").types("select\r").sees("Not so. x86-cmov-conversion").sees("8 ?");
    terminal.types("1\r").sees("Right.").sees("8 jump").types("l").sees("Who did that?").types("2\r");
    terminal.sees("Score: 2 of 2 right, 1 at the first try").types("w\r").sees("Wrote search.score.txt");
    assert!(sandbox.read("search.score.txt").contains("1. What is line 8?\n   right, after 1 wrong answer\n"));
}

#[test]
fn only_pack_reads_the_file_that_a_session_names() {
    let sandbox = with_lesson(LESSON);
    for command in [&["replay", "course/lesson.yaml", "--check"][..], &["course/lesson.yaml"]] {
        let refusal = run(sandbox.command(command).arg("--verbose"), "").refused();
        assert!(
            refusal.starts_with("error: course/lesson.yaml:3:") && refusal.contains("branchwise pack"),
            "{refusal}"
        );
    }
}

#[test]
#[ignore = "needs LLVM"]
fn pack_refuses_a_branch_that_is_not_there_and_a_packed_session_refuses_another_text() {
    let sandbox = with_lesson(&LESSON.replace("line: 8", "line: 9"));
    let refusal = sandbox.run(&["pack", "course/lesson.yaml", "-o", "out.yaml"]).refused();
    assert!(refusal.contains("lesson.yaml:5: step 1: line 9 of search.c has no branch; the nearest is on line 8"));
    assert!(!sandbox.path("out.yaml").exists());
    let lesson = std::fs::read_to_string(project("sessions/9-binary-search.yaml")).unwrap();
    sandbox.write("edited.yaml", lesson.replace("n / 2", "n / 3"));
    assert!(sandbox.run(&["replay", "edited.yaml", "--check"]).refused().contains("compiled from another text"));
}

#[test]
fn check_finds_what_does_not_exist_and_each_way_of_giving_an_answer_away() {
    let input: String = example_mir().lines().map(|line| format!("    {line}\n")).collect();
    let flip = "ask: {question: Where, knob: probability}";
    let cases = [
        (&["ask: Kept", "continue", flip][..], 0, "3 steps"),
        (&["ask: {question: Where, knob: probabilty}"], 2, "the nearest is `probability`"),
        (&["ask: {question: Where, knob: tail-dup-size}"], 1, "does not bear on this decision"),
        (&["view: grahp"], 2, "the nearest is `graph`"),
        (&["continue", "step: -9", "ask: Kept"], 1, "step 1 walks to the verdict"),
        (&["view: diff", "view: code", "ask: Kept"], 1, "step 1 is in a view that shows the verdict"),
        (&["say: The verdict is keep.", "ask: Kept"], 1, "step 1 says it"),
        (&["ask: Kept", "ask: Again"], 1, "step 1 asks about the same branch"),
        (&["set: {probability: 0.9}", "undo", flip], 1, "step 1 has a value that flips it"),
        (
            &["say: It is the latency.", "ask: {question: Why, choices: [the size, the latency], answer: 2}"],
            1,
            "says it",
        ),
        (&["ask: {question: Try, goal: {verdict: keep}}"], 1, "holds before anything is done"),
        (&["ask: {question: Why, choices: [a, b], answer: c}"], 2, "not among the choices"),
    ];
    for (steps, code, said) in cases {
        let steps: String = steps.iter().map(|step| format!("  - {step}\n")).collect();
        let session = format!("branchwise: 2\nsteps:\n{steps}input:\n  name: a.mir\n  text: |2\n{input}");
        let checked = Sandbox::with("s.yaml", session).run(&["replay", "s.yaml", "--check"]);
        assert!(checked.code == Some(code) && checked.stderr.contains(said), "{steps}{checked:?}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_asks_marks_and_scores_and_fits_a_phone() {
    let sandbox = Sandbox::new();
    sandbox.run(&["replay", "9-binary-search", "--html", "a.html"]).ok();
    let learner = r##"
        const press = key => dispatchEvent(new KeyboardEvent("keydown", {key}));
        const visible = selector => [...document.querySelectorAll(selector)].find(element => element.offsetHeight);
        const isInView = selector => visible(selector).getBoundingClientRect().bottom <= visible("#controls").getBoundingClientRect().top;
        const line = () => shown(".source .current")[0];
        const seen = [shown("#chapters a").length];
        press("End");
        press("ArrowRight");
        seen.push(shown(".asked")[0].slice(0, 14), /jump/.test(line()), document.documentElement.scrollWidth <= innerWidth);
        for (let i = 0; i < 3; i++) press("2");
        seen.push(shown(".feedback")[0].slice(0, 9), /cmov|conversion/.test(shown(".feedback")), isInView(".feedback"));
        press("1");
        seen.push(shown(".feedback")[0].slice(0, 8), /jump.*base \+ half : base;/.test(line()));
        press("ArrowRight");
        const slider = visible(".knob input");
        const verdicts = [slider.min, slider.max].map(value => {
            slider.value = value;
            slider.dispatchEvent(new Event("input"));
            return shown(".outcomes p b")[0];
        });
        seen.push(verdicts[0] !== verdicts[1]);
        for (const answer of ["3", "1"]) { press("End"); press(answer); }
        press("End");
        visible("#name").value = "A. Learner";
        visible("#name").dispatchEvent(new Event("input"));
        return [...seen, shown("#score output"), /after 1 wrong answer%0A/.test(visible("#score a").href.replaceAll("%20", " ")),
            /__builtin_unpredictable.*: base;/.test(line()), /does not hold/.test(shown("section"))].join("|");"##;
    let score = "Score of A. Learner: 3 of 3 right, 2 at the first try.";
    for width in [1280, 500] {
        let sandbox = Sandbox::with("a.html", sandbox.read("a.html"));
        let expected =
            format!("3|What is line 8|false|true|✗ Not so.|false|true|✓ Right.|true|true|{score}|true|true|false");
        let seen = in_browser(&sandbox, "a.html", width, learner);
        assert!(seen.starts_with(&expected), "{seen}");
    }
    let by_address = r##"
        location.hash = "#chapter-2";
        dispatchEvent(new Event("hashchange"));
        return [shown("[aria-current=true]"), location.hash, JSON.parse(Object.values(localStorage)[0]).marks[0].ending].join("|");"##;
    let seen = in_browser(&sandbox, "a.html", 1280, by_address);
    assert!(seen.starts_with("The pass that undoes it|#chapter-2|skipped"), "{seen}");
}

#[test]
#[ignore = "needs Chromium"]
fn going_back_from_an_open_choice_shows_no_remedy_and_a_second_attempt_is_counted() {
    let sandbox = Sandbox::new();
    sandbox.run(&["replay", "10-constant-time", "--html", "a.html"]).ok();
    let learner = r##"
        const press = key => dispatchEvent(new KeyboardEvent("keydown", {key}));
        location.hash = "#chapter-3";
        dispatchEvent(new Event("hashchange"));
        press("End");
        const seen = [shown(".asked")[0].slice(0, 12)];
        press("ArrowLeft");
        press("ArrowLeft");
        seen.push(/barrier/.test(shown("section")));
        document.querySelector("#again").click();
        return [...seen, document.querySelector("#score output").textContent].join("|");"##;
    let seen = in_browser(&sandbox, "a.html", 1280, learner);
    assert!(seen.starts_with("Which change|false|Score: 0 of 2 right, 0 at the first try, in attempt 2."), "{seen}");
}
