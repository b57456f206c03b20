//! The screen on source, in a real terminal and with a real compiler.

use std::os::unix::fs::PermissionsExt;

use crate::corpus;
use crate::support::{Sandbox, count, llvm_folder, mnemonics, project, run};
use crate::terminal::Terminal;

const GPU: &str = "-O2 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib";

const KERNEL: &str = "kernel void tone_map(global float *pixels, float gain, float knee) {
  unsigned i = __builtin_amdgcn_workitem_id_x();
  float y = gain * pixels[i];
  if (y < 0) y = 0;
  if (y > knee) {
    y = y / (1 + y * y);
  }
  pixels[i] = y;
}
";

fn search() -> String {
    std::fs::read_to_string(project("sessions/drafts/search.c")).unwrap()
}

fn open(sandbox: &Sandbox, file: &str) -> Terminal {
    Terminal::start(sandbox, &[file, "--llvm", "22"])
}

/// Each key that is pressed is one that the screen has just offered.
#[test]
#[ignore = "needs LLVM"]
fn a_new_user_removes_a_jump_from_a_c_file_with_two_keys_and_takes_it_back() {
    let saved = search().replace('\n', "\r\n");
    let sandbox = Sandbox::with("search.c", &saved);
    let cmovs = || count(&mnemonics(&sandbox, "search.c", 22, "-O2"), "cmov");
    assert_eq!(cmovs(), 0);
    let mut terminal = open(&sandbox, "search.c");
    terminal.sees("8 jump").sees("/ find").types("/base[half]\r").sees("Why is it a jump?");
    terminal.sees("x86-cmov-conversion: Turned the select into a jump").sees("1 try remedy");
    terminal
        .types("1")
        .sees("+ base = __builtin_unpredictable(")
        .sees("Compiled so")
        .sees("- jmp")
        .sees("Enter apply it");
    terminal.types("\r").sees("Applied it to search.c").sees("8 select");
    assert_eq!(cmovs(), 1);
    assert_eq!(sandbox.read("search.c").matches("\r\n").count(), saved.lines().count());
    terminal.types("u").sees("8 jump").types("q");
    assert!(terminal.ends());
    assert_eq!(sandbox.read("search.c"), saved);
}

#[test]
#[ignore = "needs LLVM"]
fn a_remedy_shows_its_assembly_where_symbols_get_an_underscore() {
    let sandbox = Sandbox::with("search.cpp", search());
    let mut terminal =
        Terminal::start(&sandbox, &["search.cpp", "--llvm", "22", "--", "-O2", "--target=x86_64-apple-darwin"]);
    terminal.sees("8 jump").types("/base[half]\r").sees("1 try remedy").types("1").sees("Compiled so").sees("- jmp");
}

#[test]
#[ignore = "needs LLVM"]
fn the_hints_for_the_two_ways_of_a_test_have_different_names() {
    let sandbox = Sandbox::with(
        "a.c",
        "int pick(int a, int b, int c) {\n  if (a > 3) b = c * 5;\n  else b = b * 3;\n  return b;\n}\n",
    );
    let mut terminal = open(&sandbox, "a.c");
    terminal.sees("2 select").sees("__builtin_expect (the test holds)").sees("__builtin_expect (the test fails)");
}

#[test]
#[ignore = "needs LLVM"]
fn a_test_that_is_typed_whole_is_found_before_one_that_only_has_its_words() {
    let text =
        "void warn(void);\nvoid bar(int n) { if (n > 3) warn(); }\nvoid order(int a, int b) { if (a > b) warn(); }\n";
    let sandbox = Sandbox::with("a.c", text);
    open(&sandbox, "a.c").sees("3 jump").sees("› bar").types("/a > b\r").sees("› order");
}

#[test]
#[ignore = "needs LLVM"]
fn a_new_user_removes_a_jump_from_a_gpu_kernel_with_two_keys() {
    let sandbox = Sandbox::with("shade.cl", KERNEL);
    let jumps = || count(&mnemonics(&sandbox, "shade.cl", 22, GPU), "s_cbranch");
    assert!(jumps() > 0);
    let mut terminal = open(&sandbox, "shade.cl");
    terminal.sees("5 jump").sees("a jump, divergent").sees("over the budget of 9").sees("1 try remedy");
    terminal.types("1").sees("- s_cbranch_execz").sees("Enter apply it").types("\r").sees("5 none").types("q");
    assert!(terminal.ends());
    assert_eq!(jumps(), 0);
}

#[test]
#[ignore = "needs LLVM"]
fn an_edit_shows_its_error_and_then_its_form_and_is_saved_only_on_leaving() {
    let code = "void f(int a, int *p) {\n  if (a > *p) *p = a;\n}\n";
    let sandbox = Sandbox::with("a.c", code);
    let mut terminal = open(&sandbox, "a.c");
    terminal.sees("2 jump").types("e").sees("Edit a.c").types("\x0b*p = a > *p ? b : *p;");
    terminal.sees("✗ use of undeclared identifier 'b'").types(&"\x7f".repeat(7)).types("1 : *p;").sees("2 select");
    assert_eq!(sandbox.read("a.c"), code);
    terminal.types("\x1b").sees("Saved a.c");
    assert_eq!(sandbox.read("a.c"), "void f(int a, int *p) {\n  *p = a > *p ? 1 : *p;\n}\n");
}

#[test]
#[ignore = "needs LLVM"]
fn a_call_leads_into_its_header_and_back_and_both_follow_the_users_own_editor() {
    let sandbox = Sandbox::with("a.c", "#include \"cap.h\"\n\nvoid f(int *p, int n) {\n  cap(p, n);\n}\n");
    sandbox.write("cap.h", "static inline void cap(int *p, int n) {\n  if (*p > n) *p = n;\n}\n");
    sandbox.write("editor", "#!/bin/sh\nsed -i 's/if (.*/*p = *p > n ? n : *p;/' \"$1\"\n");
    std::fs::set_permissions(sandbox.path("editor"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let editor = sandbox.path("editor");
    let mut terminal =
        Terminal::with_variables(&sandbox, &["a.c", "--llvm", "22"], &[("EDITOR", editor.to_str().unwrap())]);
    terminal
        .sees("a header")
        .sees("No remedy")
        .types("\x1b")
        .sees("4 ↳jump")
        .types("\r")
        .sees("a header")
        .types("E")
        .sees("2 select")
        .sees("It is a select");
    terminal.types("\x1b").sees("4 ↳select");
    sandbox.write("cap.h", "static inline void cap(int *p, int n) {\n  if (*p > n) *p = 0;\n}\n");
    terminal.sees("cap.h changed").sees("2 jump");
}

#[test]
#[ignore = "needs LLVM"]
fn the_source_shows_before_the_compiler_answers_and_its_work_can_be_cancelled() {
    let sandbox = Sandbox::with("search.c", search());
    // The compiler proper reads its input only once this pipe has a writer.
    sandbox.write("search.c", format!("#include \"slow.h\"\n{}", search()));
    run(std::process::Command::new("mkfifo").arg(sandbox.path("slow.h")), "").ok();
    let mut terminal = open(&sandbox, "search.c");
    terminal.sees("size_t lower_bound").sees("compiling").sees("Esc cancel").types("\x1b").sees("was stopped");
    std::fs::remove_file(sandbox.path("slow.h")).unwrap();
    sandbox.write("slow.h", "");
    terminal.types("\r").sees("9 jump");
}

#[test]
#[ignore = "needs LLVM"]
fn a_knob_shows_what_else_it_flips_and_a_story_is_copied_as_markdown() {
    let other = KERNEL.replace("tone_map", "again");
    let sandbox = Sandbox::with("shade.cl", format!("{KERNEL}{other}"));
    let mut terminal = open(&sandbox, "shade.cl:5");
    terminal.sees("1 try remedy").types("y").sees("clipboard").types(":copy story.md\r").sees("Wrote story.md");
    assert!(terminal.raw().contains("\x1b]52;c;IyMj"));
    let story = sandbox.read("story.md");
    assert!(story.starts_with("### `shade.cl:5:9` is a conditional jump") && story.contains("```diff\n--- a/shade.cl"));
    terminal.types("x").sees("with your settings").until("both to be marked", both_are_marked);
}

#[test]
#[ignore = "needs LLVM"]
fn in_a_large_file_the_list_follows_a_knob_from_another_thread_and_the_session_replays() {
    let functions = (0..40).map(|number| KERNEL.replace("tone_map", &format!("again{number}")));
    let sandbox = Sandbox::with("shade.cl", functions.collect::<String>());
    let mut terminal = Terminal::start(&sandbox, &["shade.cl:5", "--llvm", "22", "--record", "s.yaml"]);
    terminal.sees("1 try remedy");
    terminal
        .types("x")
        .sees("with your settings")
        .until("the others to be marked", both_are_marked)
        .sees("40 decisions flipped");
    assert!(terminal.has_shown("deciding the rest"));
    terminal.types("v").sees("vetoed");
    assert!(terminal.types("q").ends());
    sandbox.run(&["replay", "s.yaml", "--check"]).ok();
    assert!(sandbox.read("s.yaml").contains("verdict: rewrite"));
}

#[test]
#[ignore = "needs LLVM"]
fn a_recording_of_one_branch_in_zlib_is_small_names_no_folder_and_replays_with_no_compiler() {
    let sandbox = Sandbox::new();
    let file = corpus::zlib().join("deflate.c");
    let folder = file.parent().unwrap().to_str().unwrap();
    let code = std::fs::read_to_string(&file).unwrap();
    let line = code.lines().position(|line| line.contains("if (s->wrap <= 0) return Z_STREAM_END;")).unwrap() + 1;
    let place = format!("{}:{line}", file.display());
    sandbox.run(&[&place, "--toolchain", &llvm_folder(22), "--record", "s.yaml", "--", "-O2", "-I", folder]).ok();
    let session = sandbox.read("s.yaml");
    assert!(session.len() < 200_000, "{}", session.len());
    let packed: String = session.split_once("\ncompiled: |2+\n").unwrap().1.split_whitespace().collect();
    let bytes = base64::Engine::decode(&base64::prelude::BASE64_STANDARD, packed).unwrap();
    let whole = session.clone() + &String::from_utf8(zstd::decode_all(bytes.as_slice()).unwrap()).unwrap();
    assert!(
        whole.contains("deflate.c") && !whole.contains(folder) && !whole.contains(sandbox.path("").to_str().unwrap())
    );
    let mut terminal = Terminal::with_variables(&sandbox, &["s.yaml"], &[("PATH", "")]);
    terminal.sees("Why is it a jump?").sees("flush_pending").sees("No remedy");
}

#[test]
#[ignore = "needs LLVM"]
fn text_output_has_a_caret_always_and_colour_only_on_a_terminal() {
    let sandbox = Sandbox::with("search.c", search());
    let piped = sandbox.run(&["branches", "search.c", "--llvm", "22"]).ok();
    assert!(piped.contains("  8 | base = base[half] < key ? base + half : base;\n    |        ^^^^^^^^^^^^^^^^\n"));
    assert!(!piped.contains('\x1b'));
    let mut terminal = Terminal::start(&sandbox, &["branches", "search.c", "--llvm", "22"]);
    assert!(terminal.sees("^^^^^^^^^^^^^^^^").raw().contains("\x1b[33m^^^"));
}

#[test]
#[ignore = "needs LLVM"]
fn a_branch_with_nothing_to_walk_shows_its_assembly_and_tab_brings_up_the_knobs() {
    let sandbox = Sandbox::with("a.c", "int more(void);\nvoid f(void) {\n  while (more()) {}\n}\n");
    let mut terminal = open(&sandbox, "a.c");
    terminal
        .sees("3 jump")
        .sees("No remedy")
        .sees("▸ jne")
        .types("\t\t\t\t")
        .sees("▸ llvm")
        .sees(" 22 │")
        .types("-")
        .sees(" 21 │");
}

fn both_are_marked(terminal: &mut Terminal) -> bool {
    terminal.screen().contents().lines().any(|line| line.contains("14 jump   y > knee") && line.contains("div⇄"))
}

#[test]
#[ignore = "needs LLVM"]
fn a_long_line_is_whole_in_a_small_window() {
    let text = format!("int f(int a, int b) {{\n  return a > b ? a * 3 : b; /* {}END */\n}}\n", "and on ".repeat(14));
    open(&Sandbox::with("a.c", text), "a.c").sees("2 select").sees("END */");
}

/// The call makes the first a jump that no model can change, and it is the one in the deepest loop.
#[test]
#[ignore = "needs LLVM"]
fn it_opens_on_a_branch_that_has_a_walk() {
    let text = "void warn(void);
void scan(int *p) {
  for (int i = 0; i < 999; i++)
    switch (p[i]) { case 1: warn(); case 7: warn(); }
}
int ratio(int a, int b) {
  if (a > 3) b = b * b * b * a * a + a * 7 * b;
  return b;
}
";
    let sandbox = Sandbox::with("a.c", text);
    open(&sandbox, "a.c").sees("a.c › ratio").sees("mul ");
}
