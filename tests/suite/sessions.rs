//! Session files: checking, refusing, applying and sharing them.

use std::process::Command;

use crate::support::{Sandbox, example_mir, in_browser, project, run};

/// A session on the built-in example. Its steps start on line 5.
pub fn handwritten(steps: &str) -> String {
    let text: String = example_mir().lines().map(|line| format!("    {line}\n")).collect();
    format!(
        "branchwise: 1\ntitle: By hand\nsettings: {{llvm: 22}}\nsteps:\n{steps}input:\n  name: a.mir\n  text: |2\n{text}"
    )
}

const STORY: &str = "  - say: Each instruction adds its latency.
  - goto: execz:tone_map:bb.0
  - step: 3
  - expect: {verdict: keep, total: 3}
  - set: {probability: 90%}
  - expect: {verdict: rewrite}
  - veto: execz:clear_edge:bb.0
";

fn check(session: impl AsRef<[u8]>) -> crate::support::Ran {
    Sandbox::with("s.yaml", session).run(&["replay", "s.yaml", "--check"])
}

#[test]
fn a_difference_exits_1_and_names_its_step() {
    check(handwritten(STORY)).ok();
    let ran = check(handwritten(&STORY.replace("total: 3", "total: 4")));
    assert_eq!(ran.code, Some(1));
    assert!(
        ran.stderr.contains("s.yaml:8: step 4: execz:tone_map:bb.0: expected total 4, but it is 3"),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_mistake_gets_its_line_and_the_nearest_word() {
    let cases = [
        ("- goto:", "- gotto:", "s.yaml:6:", "`goto`"),
        ("total: 3", "totl: 3", "s.yaml:8:", "`total`"),
        ("verdict: keep", "verdict: kept", "s.yaml:8:", "`keep`"),
        ("probability:", "probabilty:", "s.yaml:9:", "`probability`"),
        ("tone_map:bb.0", "tone_mop:bb.0", "s.yaml:6:", "`execz:tone_map:bb.0`"),
        ("title:", "titel:", "s.yaml:2:", "`title`"),
        ("llvm: 22", "lvm: 22", "s.yaml:3:", "`llvm`"),
        ("llvm: 22", "model: latncy", "s.yaml:3:", "`latency`"),
        ("90%}", "90%, probability: 1}", "s.yaml:9:", "twice"),
        ("branchwise: 1", "branchwise: 3\nnovel: 1", "s.yaml:1:", "upgrade"),
    ];
    for (right, wrong, place, advice) in cases {
        let refusal = check(handwritten(STORY).replacen(right, wrong, 1)).refused();
        assert!(refusal.contains(place) && refusal.contains(advice), "{wrong}: {refusal}");
    }
}

#[test]
fn alias_bombs_are_refused() {
    let wide = format!("  - say: &a {}\n{}", "x".repeat(100_000), "  - say: *a\n".repeat(10_000));
    let level = |n: usize| format!("  - &a{n} [{}]\n", vec![format!("*a{}", n - 1); 9].join(", "));
    let deep = format!("  - &a0 undo\n{}", (1..12).map(level).collect::<String>());
    for steps in [wide, deep] {
        assert!(check(handwritten(&steps)).refused().contains("aliases"));
    }
}

#[test]
fn a_session_as_people_save_it_still_checks() {
    let clean = handwritten(STORY);
    check(format!("\u{feff}{}", clean.replace('\n', "\r\n"))).ok();
    check(clean.replace("  - step", "\t- Step").replace("wise: 1", "wise:\u{a0}'1'")).ok();
    check(format!("$ cat s.yaml\n```yaml\n{clean}```\n")).ok();
    check(clean.replace("\n    ", "\n\t\t").replace("\n  ", "\n\t")).ok();
    check(clean.lines().map(|line| format!("   {line}\n")).collect::<String>()).ok();
}

#[test]
fn a_session_cannot_write_or_run_anything() {
    for step in ["write: out.mir", "record: out.mir", "write out.mir", "edit"] {
        let sandbox = Sandbox::with("s.yaml", handwritten(&format!("  - {step}\n")));
        sandbox.run(&["replay", "s.yaml", "--check"]).refused();
        assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);
    }
}

#[test]
fn apply_takes_a_sessions_knobs_and_choices() {
    let sandbox = Sandbox::with("s.yaml", handwritten(STORY));
    sandbox.write("a.mir", example_mir());
    let direct =
        sandbox.run(&["apply", "a.mir", "--set", "probability=0.9", "--veto", "execz:clear_edge:bb.0", "-o", "-"]);
    assert!(sandbox.run(&["apply", "a.mir", "--session", "s.yaml", "-o", "-"]).ok() == direct.ok());
}

#[test]
fn the_built_in_sessions_and_the_format_1_files_open() {
    let sandbox = Sandbox::new();
    let theme = project("tests/formats/theme-1.yaml");
    let mut sessions: Vec<_> =
        std::fs::read_dir(project("sessions")).unwrap().map(|entry| entry.unwrap().path()).collect();
    sessions.retain(|path| path.is_file());
    for path in &sessions {
        sandbox.run(&["replay", path.file_stem().unwrap().to_str().unwrap(), "--check"]).ok();
    }
    let session = project("tests/formats/session-1.yaml");
    sandbox.run(&["replay", session.to_str().unwrap(), "--theme", theme.to_str().unwrap(), "--html", "a.html"]).ok();
    assert!(sandbox.read("a.html").contains("--paper:#102030"));
}

const HOSTILE: &str = r#"  - say: "</pre><script>document.title='owned'</script> {{}} \e]0;owned\a &amp;"
  - step: 2
"#;

#[test]
#[ignore = "needs asciinema"]
fn asciinema_plays_the_cast() {
    let sandbox = Sandbox::with("s.yaml", handwritten(HOSTILE));
    sandbox.run(&["replay", "s.yaml", "--cast", "a.cast"]).ok();
    let mut play = Command::new("asciinema");
    let played =
        run(play.args(["play", "-s", "1000"]).arg(sandbox.path("a.cast")).envs(sandbox.environment()), "").ok();
    let mut terminal = vt100::Parser::new(34, 124, 0);
    terminal.process(played.as_bytes());
    let screen = terminal.screen().contents();
    assert!(
        screen.contains("2 of 9") && screen.contains("]0;owned") && terminal.screen().title().is_empty(),
        "{screen}"
    );
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_steps_with_the_arrow_keys_in_a_browser_and_its_text_stays_text() {
    let sandbox = Sandbox::with("s.yaml", handwritten(HOSTILE));
    sandbox.run(&["replay", "s.yaml", "--html", "a.html"]).ok();
    let viewer = r#"
        for (const key of ["ArrowRight", "ArrowRight", "ArrowLeft"]) dispatchEvent(new KeyboardEvent("keydown", {key}));
        return [document.title, shown(".walk").length, document.scripts.length, shown(".bars"), shown(".note")].join("|");"#;
    let page = in_browser(&sandbox, "a.html", 1280, viewer);
    assert!(page.contains("By hand|1|2|") && page.contains("1 of 9"), "{page}");
    assert!(
        page.contains("&lt;/pre&gt;&lt;script&gt;document.title='owned'&lt;/script&gt; {{}}")
            && page.contains("&amp;amp;"),
        "{page}"
    );
}

#[test]
fn a_long_row_of_vetoes_ends_as_it_does_step_by_step() {
    let branch = |at: usize| {
        let next = at + 1;
        format!(
            "  %c{at} = call i1 @test(i32 %r{at})\n  br i1 %c{at}, label %a{at}, label %j{next}\n\
             a{at}:\n  %y{at} = add i32 %r{at}, 1\n  br label %j{next}\n\
             j{next}:\n  %r{next} = phi i32 [ %y{at}, %a{at} ], [ %r{at}, %j{at} ]\n"
        )
    };
    let body: String = (0..40).map(branch).collect();
    let ir = format!("declare i1 @test(i32)\ndefine i32 @f(i32 %r0) {{\nj0:\n{body}  ret i32 %r40\n}}\n");
    let sandbox = Sandbox::with("a.ll", &ir);
    let apply = |passes: [&str; 2], between: &str| {
        let vetoes = |at: usize| passes.map(|pass| format!("  - veto: {pass}:f:j{at}\n{between}")).concat();
        let steps = (0..30).map(vetoes).collect::<String>() + "  - undo\n  - undo\n";
        let text: String = ir.lines().map(|line| format!("    {line}\n")).collect();
        sandbox.write("s.yaml", format!("branchwise: 1\nsteps:\n{steps}input:\n  name: a.ll\n  text: |2\n{text}"));
        sandbox.run(&["apply", "a.ll", "--session", "s.yaml", "--toolchain", "none", "-o", "-"])
    };
    let at_once = apply(["speculate-block", "two-entry-phi"], "").ok();
    assert_eq!(at_once.matches("br i1").count(), 29);
    assert_eq!(at_once, apply(["speculate-block", "two-entry-phi"], "  - say: And\n").ok());
    // The second pass is asked only after the first one's veto.
    let too_early = apply(["two-entry-phi", "speculate-block"], "").refused();
    assert!(too_early.contains("step 1: there is no decision `two-entry-phi:f:j0`"), "{too_early}");
}
