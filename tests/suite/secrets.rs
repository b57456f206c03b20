//! Jumps that depend on a secret.

use serde_json::Value;

use crate::projects::within;
use crate::support::{Ran, Sandbox, llvm, llvm_folder, run};

const MIX: &str = "void mix(unsigned *to, const unsigned *from, unsigned long count, unsigned choice) {
  unsigned mask = 0u - (choice & 1);
  for (unsigned long at = 0; at < count; at++)
    to[at] = (from[at] & mask) | (to[at] & ~mask);
}
";

const TARGETS: [&str; 4] = ["x86_64-linux-gnu", "aarch64-linux-gnu", "riscv32-none-elf", "thumbv6m-none-eabi"];

/// `options` end in the compiler's flags.
fn check(sandbox: &Sandbox, options: &str) -> Ran {
    sandbox.run(&["branches"].into_iter().chain(options.split(' ')).collect::<Vec<_>>())
}

fn report(ran: &Ran) -> Value {
    serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"))
}

/// The lines of the leaks, and the kinds of what is unchecked.
fn findings(sandbox: &Sandbox, options: &str) -> String {
    let ran = check(sandbox, &format!("--no-remedies --format=json {options}"));
    let report = report(&ran);
    let lines = report["leaks"].as_array().unwrap().iter().map(|leak| leak["line"].to_string());
    let gaps = report["files"].as_array().unwrap().iter().flat_map(|file| file["unchecked"].as_array().unwrap());
    let mut found: Vec<_> = lines.chain(gaps.map(|gap| gap["kind"].as_str().unwrap().into())).collect();
    found.dedup();
    assert_eq!(ran.code, Some(i32::from(!found.is_empty())), "{ran:?}");
    found.join(" ")
}

#[test]
#[ignore = "needs LLVM"]
fn a_secret_is_followed_through_memory_and_calls_and_public_values_stay_public() {
    let code = "void act(void); void hand(const void *);
struct state { unsigned long used; unsigned char block[16]; unsigned long turns; };
#define APART __attribute__((noinline))
APART static int twice(int x) { return x * 2; }
APART static void put(int *p, int x) { *p = x; }
void by_result(int key) { if (twice(key) > 8) act(); }
void by_store(int key) { int cell; put(&cell, key); if (cell) act(); }
int by_turns(int key, int size) { if (twice(size) > 8) act(); return twice(key); }
static int kept;
void keep(int key) { kept = key; }
void later(void) { if (kept > 3) act(); }
APART static void absorb(struct state *s, const unsigned char *key) { for (int i = 0; i < 16; i++) s->block[i] ^= key[i]; }
void fields(struct state *s, const unsigned char *key) { absorb(s, key); if (s->used) act(); if (s->turns) act(); }
void contents(struct state *s, const unsigned char *key) { absorb(s, key); if (s->block[3]) act(); }
void by_table(const int *table, int key) { if (table[key]) act(); }
void hidden(int key) { __asm__(\"\" : \"+r\"(key)); if (key) act(); }
void abroad(const char *key) { hand(key); }
void jumping(int key) { __asm__ volatile(\"test %0, %0; je 1f; nop; 1:\" : : \"r\"(key)); }
void pointed(void (*f)(int), int key) { f(key); }
void picked(void (*one)(void), void (*other)(void), int key) { (key ? one : other)(); act(); }
void halves(const unsigned char *key) { if (key[9]) act(); }
void behind(int **slot, int *cell, int key) { *slot = cell; put(cell, key); act(); if (**slot) act(); }
void divided(unsigned long *out, unsigned long key, unsigned long by) { *out = key / by; }
void wiped(char *p, unsigned long key) { __builtin_memset(p, 0, key); }
int pool[2]; struct { int *first; } holder = {pool};
void initialised(int key) { pool[0] = key; act(); if (*holder.first) act(); }
void merged(int tag, int want, int key) {
  if (tag == want) return;
  if (key & 8) return;
  act();
}
int thrice(int key) { return key * 3; } int (*chosen)(int) = thrice;
int *context(void);
void lent(int key) { *context() = key; if (*context()) act(); }
APART int first(const int *key) { return *key; }
void owner(int *both) { if (both[1]) act(); both[2] = first(both); }
void *sized(unsigned long key) { return __builtin_malloc(key); }
__attribute__((weak)) void hook(int x) {} void hooked(int key) { hook(key); }
";
    let sandbox = Sandbox::with("a.c", code);
    for (secrets, expected) in [
        ("by_result:key", "6"),
        ("by_store:key", "7"),
        ("by_turns:key", ""),
        ("keep:key", "11"),
        ("fields:*key", ""),
        ("contents:*key", "14"),
        ("by_table:key", "15"),
        ("hidden:key", "16"),
        ("abroad:*key", "unseen-call"),
        ("abroad:*key --safe=hand", ""),
        ("jumping:key", "inline-assembly"),
        ("pointed:key", "unseen-call"),
        ("picked:key", "20"),
        ("halves:*key[0..8]", ""),
        ("halves:*key[8..16]", "21"),
        ("halves:*key --public=a.c:21", ""),
        ("behind:key", "22"),
        ("divided:key", "23"),
        ("wiped:key", "runtime-call"),
        ("initialised:key", "26"),
        ("merged:key --secret=merged:tag --public=a.c:28", "28"),
        ("thrice:key", "unseen-call"),
        ("lent:key", "34"),
        ("first:*key", "36"),
        ("sized:key", "runtime-call"),
        ("hooked:key", "unseen-call"),
    ] {
        let options = format!("a.c --secret={secrets} -- -O2 --target=x86_64-linux-gnu -fstack-protector-all");
        assert_eq!(findings(&sandbox, &options), expected, "{secrets}");
    }
    sandbox.write("b.c", code.lines().find(|line| line.contains("divided")).unwrap());
    let on_thumb = "b.c --secret=divided:key -- -O2 --target=thumbv6m-none-eabi";
    assert_eq!(findings(&sandbox, on_thumb), "runtime-call");
    assert_eq!(findings(&sandbox, &on_thumb.replace(" -- ", " --safe=__aeabi_uidiv -- ")), "");
    for (wrong, cause) in [
        ("nowhere:key", "nowhere"),
        ("keep:lock", "`keep` has no parameter `lock`"),
        ("keep:*key", "`key` is no pointer"),
        ("keep:key --public=a.c:2", "a.c:2: this line is declared public, and has no code"),
    ] {
        let error = check(&sandbox, &format!("a.c --secret={wrong}")).refused();
        assert!(error.contains(cause), "{error}");
    }
    let picked = check(&sandbox, "a.c --secret=picked:key -- -O2 --target=x86_64-linux-gnu");
    assert!(picked.stdout.contains("the target of a call depends on the secret"), "{picked:?}");
}

#[test]
#[ignore = "needs LLVM"]
fn a_search_for_a_patch_says_just_what_it_has_shown() {
    let sandbox = Sandbox::with("mix.c", MIX);
    sandbox.write("calls.c", "void a(void), b(void);\nvoid f(int s) {\n  if (s) a(); else b();\n  a();\n}\n");
    sandbox.write("loaded.c", "void a(void);\nvoid f(int *s) { if (*s) a(); }\n");
    sandbox.write("handed.c", format!("void other(unsigned);\n{}", MIX.replace("& 1);", "& 1); other(choice);")));
    let says = |options: &str, sentence: &str| {
        let ran = check(&sandbox, &format!("{options} -- -O3 --target=x86_64-linux-gnu"));
        let words: Vec<_> = ran.stdout.split_whitespace().chain(ran.stderr.split_whitespace()).collect();
        assert!(words.join(" ").contains(sentence), "{ran:?}");
    };
    says("loaded.c --secret=f:*s", "No place for a barrier was found.");
    says("calls.c --secret=f:s", "Tried 1 barrier, in vain. Compute the value with masks, or declare what is public.");
    says("calls.c mix.c --secret=f:s --secret=mix:choice", "Compiled so, of the 2 leaks 1 is left.");
    says("handed.c --secret=mix:choice", "no leak is left in the code that was seen; 1 is unchecked.");
    says("handed.c --secret=mix:choice", "of the code that was seen, 1 jump depends on a secret; 1 is unchecked");
    sandbox.write("fill.c", "void f(char *p, unsigned long n) { __builtin_memset(p, 0, n); }\n");
    says("fill.c --secret=f:n", "`f:n` reaches a length, an address or a filler that memset is given");

    sandbox.write("mix.h", format!("static inline {MIX}"));
    for name in ["one", "two"] {
        let code = format!("void {name}(unsigned *p, unsigned *q, int n, unsigned key) {{ mix(p, q, n, key); }}");
        sandbox.write(&format!("{name}.c"), format!("#include \"mix.h\"\n{code}\n"));
    }
    says("one.c two.c --secret=one:key --secret=two:key", "Compiled so, no jump depends on a secret.");
}

#[test]
#[ignore = "needs LLVM"]
fn a_secret_that_cannot_be_told_apart_in_an_inlined_copy_fails_the_check() {
    let code = "void act(int);\nstatic void use(int key, int n) { for (int i = 0; i < n; i++) act(key ? 1 : 2); }\n\
        void outer(int a, int n) { use(a, n); }\n";
    let sandbox = Sandbox::with("a.c", code);
    assert_eq!(findings(&sandbox, "a.c --secret=use:key -- -O3 --target=x86_64-linux-gnu"), "lost-secret");
    assert_eq!(
        findings(&sandbox, "a.c --secret=use:key --secret=outer:a --safe=act -- -O3 --target=x86_64-linux-gnu"),
        ""
    );
}

#[test]
#[ignore = "needs LLVM"]
fn the_result_of_comparing_tags_can_be_declared_public_whether_or_not_it_is_inlined() {
    let code = "void act(void);
HOW int differs(const unsigned char *one, const unsigned char *other) {
  unsigned char bits = 0;
  for (int i = 0; i < 16; i++) bits |= one[i] ^ other[i];
  return bits;
}
void open(const unsigned char *tag, const unsigned char *given) {
  if (differs(tag, given)) act();
  if (ALSO) act();
}
";
    let sandbox = Sandbox::with("a.c", code);
    for how in ["static", "__attribute__((noinline))"] {
        let ask = |public: &str, also: &str| {
            findings(&sandbox, &format!("a.c --secret=open:*tag {public}-- -O2 -DHOW={how} -DALSO={also}"))
        };
        assert_eq!(ask("", "given[16]"), "8");
        assert_eq!(ask("--public=differs:return ", "given[16]"), "");
        assert_eq!(ask("--public=differs:return ", "tag[0]"), "9");
    }
}

#[test]
#[ignore = "needs LLVM"]
fn a_mask_fails_just_where_the_assembly_has_its_jump_and_one_patch_passes_everywhere() {
    let sandbox = Sandbox::with("mix.c", MIX);
    let found = report(&check(&sandbox, "mix.c --secret=mix:choice --format=json -- -O3 --target=x86_64-linux-gnu"));
    assert_eq!(found["leaks"][0]["decided_by"], "simple-loop-unswitch");
    assert_eq!(found["remedy"]["leaks_left"], 0);
    let lists =
        format!("compilers: [clang-19, clang-22]\ntargets: [{}]\nlevels: [O1, O2, O3, Os]\n", TARGETS.join(", "));
    sandbox.write("constant-time.yaml", format!("check: 1\nfiles: [mix.c]\nsecrets: [mix:choice]\n{lists}"));
    let table = sandbox.run(&["check", "--format=json"]);
    assert_eq!(table.code, Some(1));
    for build in report(&table)["builds"].as_array().unwrap() {
        let [compiler, target, level] = ["compiler", "target", "level"].map(|key| build[key].as_str().unwrap());
        let flags = [&format!("-{level}"), &format!("--target={target}"), "-S", "-xc", "-", "-o", "-"];
        let assembly = llvm("clang", compiler[6..].parse().unwrap(), &flags, MIX).ok();
        // The mask is made by a negation or a shift, and a select is an instruction of its own. Without either, it is a jump.
        let has =
            |words: &[&str]| assembly.lines().any(|line| words.iter().any(|it| line.trim_start().starts_with(it)));
        let has_a_jump =
            !has(&["cmov", "csel", "neg", "rsbs", "sbfx", "srai", "asrs", "bsl", "bit", "bif", "pand", "andps"]);
        let is_unswitched = level == "O3";
        assert_eq!(build["status"] == 1, has_a_jump || is_unswitched, "{build}\n{assembly}");
    }
    let mut patch = std::process::Command::new("patch");
    run(patch.arg("-p1").current_dir(sandbox.path("")), found["remedy"]["patch"].as_str().unwrap()).ok();
    assert!(sandbox.run(&["check"]).stderr.contains("32 of 32 builds passed"));
}

#[test]
#[ignore = "needs LLVM"]
fn a_secret_is_followed_into_other_files_and_through_the_link() {
    let sandbox = Sandbox::with("project/mix.c", MIX);
    let main = "void mix(unsigned *, const unsigned *, unsigned long, unsigned);\nunsigned to[99], from[99];\n\
        void swap(unsigned key, int count) { mix(to, from, count, key); }\n\
        int main(int count, char **words) { swap(words[0][0], count); return to[1]; }\n";
    sandbox.write("project/main.c", main);
    assert_eq!(findings(&sandbox, "project/main.c --secret=swap:key -- -O3 -fno-inline"), "unseen-call");
    assert_eq!(findings(&sandbox, "project/main.c project/mix.c --secret=swap:key -- -O3"), "4");
    let build = format!("{}/clang -O3 -flto -fuse-ld=lld main.c mix.c -o program", llvm_folder(22));
    let linked = || within(&sandbox, &["branches", ".", "--build", &build, "--secret=swap:key", "--no-remedies"]);
    let leaking = linked();
    assert!(leaking.code == Some(1) && leaking.stdout.contains("`swap:key`"), "{leaking:?}");
    sandbox.write("project/mix.c", MIX.replace("& 1);", "& 1); __asm__(\"\" : \"+r\"(mask));"));
    linked().ok();
}

#[test]
#[ignore = "needs rustc"]
fn rust_gets_a_patch_with_black_box() {
    let code = "#[inline(never)]\npub fn mix(to: &mut [u32], from: u32, choice: u32) {\n    \
        let mask = (choice & 1).wrapping_neg();\n    for word in to {\n        *word = (from & mask) | (*word & !mask);\n    }\n}\n\
        #[inline(never)]\npub fn sum(key: &[u8]) -> u8 {\n    key.iter().fold(0, |all, byte| all | byte)\n}\n";
    let sandbox = Sandbox::with("project/lib.rs", code);
    let leaking = within(&sandbox, &["branches", "lib.rs", "--secret=mix:choice", "--", "-O"]);
    assert!(leaking.stdout.contains("let mask = core::hint::black_box((choice & 1).wrapping_neg());"), "{leaking:?}");
    assert!(leaking.stdout.contains("no jump depends on a secret"), "{leaking:?}");
    // The jump has the place of the loop's test in the standard library, and is listed at the mask that it tests.
    assert!(leaking.stdout.starts_with("lib.rs:3:16:") && !leaking.stdout.contains("macros.rs"), "{leaking:?}");
    within(&sandbox, &["branches", "lib.rs", "--secret=sum:*key", "--", "-O"]).ok();
}

#[test]
fn a_fault_in_the_file_names_its_line_and_a_missing_compiler_is_no_pass() {
    let sandbox = Sandbox::with("mix.c", MIX);
    let check = |rest: &str| {
        sandbox.write("c.yaml", format!("\u{feff}check: 1\r\nfiles: [mix.c]\r\n{rest}\r\n"));
        run(sandbox.command(&["check", "c.yaml"]).env("PATH", "").env("ROCM_PATH", sandbox.path("")), "")
    };
    assert!(check("secrets: [mix]").refused().contains("c.yaml:3"));
    assert!(check("secrets: [mix:choice]\nlevels: [fast]").refused().contains("c.yaml:4"));
    assert!(check("secret: [mix:choice]").refused().contains("c.yaml:3"));
    let missing = check("secrets: [mix:choice]\ncompilers: [clang-19]");
    assert!(missing.code == Some(2) && missing.stdout.contains("ERROR"), "{missing:?}");
}

#[test]
#[ignore = "needs LLVM"]
fn a_build_that_ignores_a_rows_flags_does_not_pass() {
    let sandbox = Sandbox::with("project/mix.c", MIX);
    for (flags, status) in [("$CFLAGS", 1), ("$CFLAGS -O1", 2), ("", 2)] {
        let build = format!("{}/clang {flags} -c mix.c", llvm_folder(22));
        sandbox.write(
            "project/constant-time.yaml",
            format!("check: 1\nbuild: {build}\nsecrets: [mix:choice]\nlevels: [O3]\n"),
        );
        let checked = within(&sandbox, &["check"]);
        assert_eq!(checked.code, Some(status), "{checked:?}");
        let said = format!("{}{}", checked.stdout, checked.stderr);
        assert_eq!(said.contains("does not compile it with -O3"), status == 2, "{checked:?}");
    }
}
