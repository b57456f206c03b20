//! Seeded fuzzing of every reader, and of the action stream. `FUZZ_SECONDS=600 cargo test fuzz` runs each for that long.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use fastrand::Rng;

use crate::compile::Trace;
use crate::engine::{Choice, Choices, Document};
use crate::model::{Places, Ratio, Settings, Value};
use crate::session::Script;
use crate::text::Source;
use crate::ui::built_in;

const QUICK_ROUNDS: u64 = 250;

const ASSEMBLY: &str = "\t.amdgcn_target \"amdgcn-amd-amdhsa--gfx90a\"\nf:\n; %bb.0:\n\ts_and_saveexec_b64 s[0:1], vcc\n\
    \ts_cbranch_execz .LBB0_2\n; %bb.1:\n\t;;#ASMSTART\n\ts_nop 0\n\t;;#ASMEND\n\ts_waitcnt vmcnt(0)\n.LBB0_2:\n\ts_or_b64 exec, exec, s[0:1]\n\
    \tv_cmpx_lt_f32_e32 0, v0\n\tv_rcp_f32_e32 v0, v0\n\ts_endpgm\n0000000000000100 <g>:\n\ts_cbranch_execz 1 // 000000000100: BF880001\n\
    \tv_mov_b32_e32 v0, 0 // 000000000104: 7E000280\n\ts_endpgm // 000000000108: BF810000\n";

const AWKWARD_IR: &str = "%pair = type { i32, [2 x <4 x float>] }\n@g = global %pair zeroinitializer, align 16\n\
    @a = global ptr blockaddress(@\"f g\", %5)\ndeclare void @e()\n\
    define i32 @\"f g\"(i32, ptr dereferenceable(8) align 4 %p, i1 %c) personality ptr null {\n  %2 = alloca i32\n\
    switch i32 %0, label %3 [\n i32 1, label %5\n i32 2, label %3\n ]\n3:\n  %4 = load i32, ptr %2\n  br i1 %c, label %s, label %5, !prof !0\n\
    s:\n  store i32 1, ptr %2\n  br label %5\n5:\n  %6 = phi i1 [ %c, %1 ], [ false, %3 ], [ %c, %s ]\n  br i1 %6, label %l, label %r\n\
    l:\n  %q = getelementptr %pair, ptr @g, i64 0, i32 1, i64 1\n  %v = load <4 x i32>, ptr %q\n  %d = sdiv <4 x i32> %v, splat (i32 3)\n\
    %x = extractelement <4 x i32> %d, i32 0\n  br label %j\nr:\n  br label %j\nj:\n  %k = phi i32 [ %x, %l ], [ 0, %r ]\n\
    #dbg_value(i32 %k, !1, !DIExpression(), !2)\n  invoke void @e()\n to label %o unwind label %u\no:\n  ret i32 %k\n\
    u:\n  %z = landingpad i8\n cleanup\n  ret i32 0\n}\n!0 = !{!\"branch_weights\", i32 -1, i32 3}\n";

/// Runs `case` on seed after seed, and names each seed on which it panics.
pub fn run(case: impl Fn(&mut Rng), quick_rounds: u64) {
    let (start, seconds) = (Instant::now(), std::env::var("FUZZ_SECONDS").ok().map(|text| text.parse().unwrap()));
    let seeds =
        (0..).take_while(|&seed| seconds.map_or(seed < quick_rounds, |seconds| start.elapsed().as_secs() < seconds));
    let (mut rounds, mut failed) = (0, Vec::new());
    for seed in seeds {
        rounds += 1;
        failed.extend(catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed)))).err().map(|_| seed));
    }
    println!("{rounds} rounds");
    assert!(failed.is_empty(), "seeds {failed:?}");
}

fn mutated(text: &str, random: &mut Rng) -> String {
    let oddities = [
        "",
        "é",
        "\"",
        "(",
        ")",
        "[",
        "]",
        "{",
        "}",
        "<",
        ",",
        ";",
        ":",
        "%",
        "@",
        "!",
        "=",
        "\t",
        "0",
        "4294967295",
        "99999999999999999999",
        "-1",
    ];
    let mut lines: Vec<String> = text.lines().map(Into::into).collect();
    for _ in 0..random.usize(1..4) {
        let (at, other) = (random.usize(..lines.len()), random.usize(..lines.len()));
        let mut words: Vec<_> = lines[at].split_inclusive([' ', ',', '.', '(']).map(String::from).collect();
        let (place, donor) =
            (random.usize(..words.len().max(1)), lines[other].split_inclusive([' ', ',']).collect::<Vec<_>>());
        let alike =
            donor.iter().find(|word| words.get(place).is_some_and(|old| old.chars().next() == word.chars().next()));
        match (random.usize(..8), words.get_mut(place)) {
            (0, _) => lines.insert(at, lines[other].clone()),
            (1, _) => lines.swap(at, other),
            (2, _) => lines[at].clear(),
            (3, _) => lines[at] = lines[at].chars().take(random.usize(..40)).collect(),
            (kind, Some(word)) => {
                *word = match kind {
                    4 => oddities[random.usize(..oddities.len())].into(),
                    5 => word.replace(|c: char| c.is_ascii_digit(), &random.u8(..6).to_string()),
                    _ => alike.or(donor.first()).unwrap_or(&"").to_string(),
                };
                lines[at] = words.concat();
            }
            _ => {}
        }
    }
    lines.join("\n")
}

/// Judges, explains and rewrites whatever opens.
fn exercise(text: &str, random: &mut Rng) {
    let Ok(document) = Document::open(Source::new("fuzz", mutated(text, random)).into(), None) else { return };
    let mut settings =
        Settings { release: random.u8(9..=22), mcpu: random.bool().then(|| "gfx900".into()), ..Settings::default() };
    settings.knobs.extend(random.bool().then(|| ("tail-dup-size".into(), Value::Count(9))));
    settings.knobs.extend(
        random.bool().then(|| ("branch-weights".into(), Value::Weights(Ratio(random.u32(..3), random.u32(..300))))),
    );
    let mut choices = Choices::default();
    for function in document.all_functions() {
        let explained = document.judge_once(&[function], &settings, &choices, |result, at| {
            drop((at.reason(), at.flip(), at.forbidden_by(), at.walk(usize::MAX), at.scene(), at.rewritten()));
            document.id(result)
        });
        choices.extend(explained.into_iter().flatten().map(|id| (id, Choice::ALL[random.usize(..3)])));
    }
    let _ = document.rewrite(&document.all_functions(), &settings, &choices);
    drop(document.program().real_pass().map(|real_pass| real_pass.cost_probes(&settings)));
}

fn input(name: &str) -> String {
    built_in(name).unwrap().script().unwrap().input.text().into()
}

fn fuzz_inputs(texts: &[String]) {
    run(|random| exercise(&texts[random.usize(..texts.len())], random), QUICK_ROUNDS);
}

#[test]
fn mir() {
    fuzz_inputs(&["4-legal-first", "7-copying-si-if", "7-copying-si-if"].map(input));
}

#[test]
fn ir() {
    fuzz_inputs(&[input("example-ir"), AWKWARD_IR.into()]);
}

#[test]
fn assembly() {
    fuzz_inputs(&[ASSEMBLY.into()]);
}

#[test]
fn logs_captures_and_sessions() {
    let mir = input("2-exec");
    let body = mir.split("body: |\n").nth(1).unwrap().split("...").next().unwrap();
    let log = format!(
        "# *** IR Dump Before SI peephole optimizations (si-pre-emit-peephole) ***:\n# Machine code for function f: NoPHIs\n{body}# End machine code\n"
    );
    let (texts, session) = (
        [format!("; *** IR Dump Before SimplifyCFGPass on f ***\n{AWKWARD_IR}"), log, input("8-a-hunt")],
        built_in("6-merging-hurts").unwrap().text,
    );
    let case = |random: &mut Rng| match texts.get(random.usize(..4)) {
        Some(text) => {
            Trace::read(&mutated(text, random), ["f".into(), "f g".into()].into(), &Places::default(), None);
            exercise(text, random);
        }
        None => {
            drop(Script::read(&Source::new("s.yaml", mutated(session, random))).map(|script| script.run().map(drop)))
        }
    };
    run(case, QUICK_ROUNDS);
}

#[test]
fn the_seeds_themselves_have_decisions() {
    for text in [ASSEMBLY, AWKWARD_IR] {
        let document = Document::open(Source::new("seed", text).into(), None).unwrap();
        assert!(
            document.results(&document.all_functions(), &Settings::default(), &Choices::default()).unwrap().len() >= 2,
            "{text}"
        );
    }
}
