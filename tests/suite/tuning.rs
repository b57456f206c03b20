//! Ranking branches by a run, and timing their remedies.

use std::process::Command;

use serde_json::Value;

use crate::projects::within;
use crate::support::{Sandbox, ask, llvm_folder, run};

/// The test on line 5 is a coin toss, and that on line 11 always goes one way.
const TALLY: &str = r#"#include <stdio.h>
struct tally { unsigned odd, seen; };
__attribute__((noinline)) static void count(struct tally *t, unsigned value) {
  t->seen++;
  if (value & 0x10000)
    t->odd += value;
}
int main(int words, char **word) {
  struct tally t = {0, 0};
  for (unsigned turn = 0, state = 1; turn < 300000; turn++) {
    if (words > 9) puts(word[1]);
    count(&t, state = state * 1103515245 + 12345);
  }
  printf("%u %u\n", t.odd, t.seen);
}
"#;

fn project(code: &str) -> (Sandbox, String) {
    (Sandbox::with("project/main.c", code), format!("{}/clang -O2 -gdwarf-4 main.c -o bench", llvm_folder(22)))
}

fn in_project(sandbox: &Sandbox, command: &str, input: &str) -> String {
    run(Command::new("sh").args(["-c", command]).current_dir(sandbox.path("project")), input).ok()
}

fn json(text: String) -> Value {
    serde_json::from_str(&text).unwrap()
}

#[test]
#[ignore = "needs LLVM and valgrind"]
fn the_coin_toss_is_ranked_first_from_a_run_and_from_a_saved_profile() {
    let (sandbox, build) = project(TALLY);
    let ranked = json(within(&sandbox, &["hot", "--build", &build, "--format=json", "--", "./bench"]).ok());
    assert_eq!(ranked["branches"][0]["line"], 5);
    assert!(ranked["branches"][0]["share"].as_f64().unwrap() > 0.8, "{ranked}");
    in_project(&sandbox, &build, "");
    let of_the_file = || within(&sandbox, &["hot", "bench", "--profile=counts", "--format=json"]);
    for tool in ["cachegrind --cachegrind-out-file=counts", "callgrind --callgrind-out-file=counts --dump-instr=yes"] {
        in_project(&sandbox, &format!("valgrind -q --branch-sim=yes --tool={tool} ./bench"), "");
        assert_eq!(json(of_the_file().ok())["branches"][0]["line"], 5, "{tool}");
    }
    in_project(&sandbox, &build.replace("-O2", "-O0"), "");
    assert!(of_the_file().refused().contains("not one of this program"));
}

#[test]
#[ignore = "needs LLVM and valgrind"]
fn tune_tries_a_patch_that_keeps_the_output_and_leaves_the_folder_alone() {
    let (sandbox, build) = project(TALLY);
    let tuned =
        json(within(&sandbox, &["tune", "--build", &build, "--budget=2", "--format=json", "--", "./bench"]).ok());
    assert_eq!(std::fs::read_dir(sandbox.path("project")).unwrap().count(), 1);
    assert_eq!(sandbox.read("project/main.c"), TALLY);
    let mut patches = tuned["trials"].as_array().unwrap().iter().filter_map(|trial| trial["patch"].as_str());
    let patch = patches.find(|patch| patch.contains("t->odd += value & 0x10000 ? value : 0;")).unwrap();
    let before = in_project(&sandbox, &format!("{build} && ./bench"), "");
    assert_eq!(in_project(&sandbox, &format!("patch -s -p1 && {build} && ./bench"), patch), before);
}

#[test]
#[ignore = "needs LLVM and valgrind"]
fn a_result_that_varies_needs_the_users_own_check() {
    let (sandbox, build) = project(
        &TALLY
            .replace("t.odd, t.seen", "t.odd, (unsigned)getpid()")
            .replace("<stdio.h>", "<stdio.h>\nint getpid(void);"),
    );
    let tune = |more: &[&str]| {
        within(&sandbox, &[&["tune", "--build", &build, "--budget=1"], more, &["--", "./bench"]].concat())
    };
    let varying = tune(&[]);
    assert!(varying.code == Some(2) && varying.stderr.contains("differs from run to run"), "{varying:?}");
    tune(&["--check", "grep -q ' '"]).ok();
}

#[test]
#[ignore = "needs LLVM"]
fn a_store_is_made_unconditional_only_where_its_memory_is_surely_writable() {
    let code = "struct s { int first, middle, last; }; int try_lock(void); int total; volatile int port;
int frozen __attribute__((section(\".rodata\"))) = 1;
void safe(struct s *p, int c) { p->last++; if (c > 5) p->middle |= 2; }
void moved(struct s *p, int c) { (p++)->last = 1; if (c > 5) p->middle |= 2; }
void moving(struct s *p, int c) { if ((p++)->last > c) p->middle |= 2; p->last = 0; }
void cut_short(struct s *p, int c) { p->first++; if (c > 5) p->last |= 2; }
void alone(int *p, int c) { if (c > 5) *p |= 2; }
void locked(void) { if (try_lock()) total += 1; }
void read_only(int c) { if (c > 5) frozen += 1; }
void device(int c) { if (c > 5) port |= 1; }
";
    let sandbox = Sandbox::with("a.c", code);
    for line in 3..=10 {
        let answer = ask(&sandbox, &["explain", "a.c", "--at", &line.to_string()], 22, "-O2 --target=x86_64-linux-gnu");
        assert_eq!(answer.to_string().contains("It now stores"), line == 3, "line {line}: {answer}");
    }
}

#[test]
#[ignore = "needs LLVM and valgrind"]
fn a_flag_is_also_tried_for_the_costliest_branchs_file_alone() {
    let search = |name: &str| {
        format!(
            "unsigned {name}(const unsigned *all, unsigned count, unsigned key) {{\n  unsigned low = 0;\n  \
             for (unsigned half; (half = count / 2); count -= half)\n    low = all[low + half] < key ? low + half : low;\n  \
             return low;\n}}\n"
        )
    };
    let main = "#include <stdio.h>\nunsigned hot(const unsigned *, unsigned, unsigned), all[4096];\nint main(void) {\n  \
        unsigned sum = 0;\n  for (unsigned at = 0; at < 4096; at++) all[at] = at;\n  \
        for (unsigned turn = 0, state = 1; turn < 50000; turn++) sum += hot(all, 4096, (state = state * 69069 + 1) >> 20);\n  \
        printf(\"%u\\n\", sum);\n}\n";
    let sandbox = Sandbox::with("project/main.c", main);
    sandbox.write("project/hot.c", search("hot") + &search("beside_it"));
    sandbox.write("project/cold.c", search("cold"));
    let build = format!("{}/clang -O2 -gdwarf-4 main.c hot.c cold.c -o bench", llvm_folder(22));
    let tuned =
        json(within(&sandbox, &["tune", "--build", &build, "--budget=3", "--format=json", "--", "./bench"]).ok());
    // One with the code of an earlier trial would not be timed.
    let is_alone = |trial: &Value| trial["only_for"] == "hot.c" && trial["result"] == "timed";
    assert!(tuned["trials"].as_array().unwrap().iter().any(is_alone), "{tuned}");
}
