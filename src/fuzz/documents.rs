//! The inputs that the models judge as they stand: MIR, IR, assembly, logs and captures.

use fastrand::Rng;

use super::fuzz;
use super::mutate::{mutated, pick};
use super::sessions::packed_lessons;
use crate::engine::{Choice, Choices, Document};
use crate::model::{Ratio, Settings, Value};
use crate::text::Source;
use crate::ui::built_in;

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

fn input_of(lesson: &str) -> String {
    built_in(lesson).unwrap().script().unwrap().input.text().into()
}

fn random_settings(random: &mut Rng) -> Settings {
    let mut settings = Settings { release: random.u8(9..=22), ..Settings::default() };
    if random.bool() {
        settings.mcpu = Some("gfx900".into());
    }
    if random.bool() {
        settings.knobs.insert("tail-dup-size".into(), Value::Count(9));
    }
    if random.bool() {
        settings.knobs.insert("branch-weights".into(), Value::Weights(Ratio(random.u32(..3), random.u32(..300))));
    }
    settings
}

/// Judges, explains and rewrites a text. Gives whether it had a decision.
fn judge(text: String, random: &mut Rng) -> bool {
    let Ok(document) = Document::open(Source::new("fuzz", text).into(), None) else { return false };
    let settings = random_settings(random);
    let mut choices = Choices::default();
    let mut decision_count = 0;
    for function in document.all_functions() {
        let explained = document.judge_once(&[function], &settings, &choices, |result, at| {
            drop((at.reason(), at.flip(), at.forbidden_by(), at.walk(usize::MAX), at.scene(), at.rewritten()));
            document.id(result)
        });
        let ids = explained.unwrap_or_default();
        decision_count += ids.len();
        choices.extend(ids.into_iter().map(|id| (id, *pick(&Choice::ALL, random))));
    }
    let _ = document.rewrite(&document.all_functions(), &settings, &choices);
    drop(document.program().real_pass().map(|real_pass| real_pass.cost_probes(&settings)));
    decision_count > 0
}

/// Each seed has a count to itself, so that one which never opens cannot hide behind the others.
fn fuzz_document(target: &str, rounds: u64, least_percent: u64, seed: &str) {
    fuzz(target, rounds, least_percent, |random| judge(mutated(seed, random), random));
}

#[test]
fn mir() {
    fuzz_document("MIR with skips", 100, 40, &input_of("4-legal-first"));
    fuzz_document("MIR with tails", 150, 10, &input_of("7-copying-si-if"));
}

#[test]
fn ir() {
    fuzz_document("IR", 40, 40, &input_of("example-ir"));
    fuzz_document("awkward IR", 125, 12, AWKWARD_IR);
}

#[test]
fn assembly() {
    fuzz_document("assembly", 250, 40, ASSEMBLY);
}

#[test]
fn logs() {
    let mir = input_of("2-exec");
    let body = mir.split("body: |\n").nth(1).unwrap().split("...").next().unwrap();
    let machine_log = format!(
        "# *** IR Dump Before SI peephole optimizations (si-pre-emit-peephole) ***:\n\
         # Machine code for function f: NoPHIs\n{body}# End machine code\n"
    );
    fuzz_document("log of machine code", 100, 20, &machine_log);
    fuzz_document("log of IR", 100, 12, &format!("; *** IR Dump Before SimplifyCFGPass on f ***\n{AWKWARD_IR}"));
}

#[test]
fn captures() {
    let lessons = packed_lessons();
    let revisions = lessons.iter().flat_map(|lesson| lesson.archive.as_array().unwrap());
    let captures: Vec<_> = revisions.filter_map(|revision| revision["stages"].as_str()).collect();
    fuzz("captures", 60, 20, |random| {
        let capture = pick(&captures, random);
        judge(mutated(capture, random), random)
    });
}
