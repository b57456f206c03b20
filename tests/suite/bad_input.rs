//! Input that is wrong, and input that only looks it.

use crate::execz::generate;
use crate::support::{Sandbox, example_mir, llvm};

#[test]
fn a_bad_file_gets_its_line_and_what_to_do() {
    let example = example_mir();
    let cut = &example[..example.find("S_CBRANCH_EXECZ %bb.2").unwrap() + 40];
    let cases: [(&[u8], &str); 5] = [
        (b"", "-stop-before=si-pre-emit-peephole"),
        (b"hello\n", "-stop-before=si-pre-emit-peephole"),
        (b"\x89PNG\n\x02\0\0", "binary"),
        (cut.as_bytes(), "bb.2"),
        (b"// WARNING: This output format is intended for human consumers only\n", "Rust's own MIR"),
    ];
    for (bytes, advice) in cases {
        let refusal = Sandbox::with("a.mir", bytes).run(&["report", "a.mir"]).refused();
        let line = refusal.strip_prefix("error: a.mir:").and_then(|rest| rest.split(':').next()?.parse::<u32>().ok());
        assert!(line.is_some() && refusal.contains(advice), "{refusal}");
    }
}

#[test]
fn the_wrong_stage_gets_the_command_for_the_right_one() {
    let sandbox = Sandbox::with(
        "a.mir",
        generate(0, 1).replace("$sgpr4 = ", "%0:sreg_32 = ").replace("S_ENDPGM", "%1:vgpr_32 = COPY"),
    );
    assert!(
        sandbox
            .run(&["report", "a.mir", "--pass", "execz"])
            .refused()
            .contains("llc -stop-before=si-pre-emit-peephole")
    );
}

#[test]
#[ignore = "needs LLVM"]
fn a_kernel_that_leaves_its_waits_to_a_callee_is_of_the_right_stage() {
    let kernel = "declare hidden void @shade(i32)\ndefine amdgpu_kernel void @paint(i32 %level) {\n\
        call void @shade(i32 0)\ncall void @shade(i32 %level)\nret void\n}\n";
    let options = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-stop-before=si-pre-emit-peephole"];
    let mir = llvm("llc", 22, &options, kernel).ok();
    assert!(mir.contains("S_LOAD_") && !mir.contains("S_WAIT"));
    let ran = Sandbox::with("a.mir", mir).run(&["report", "a.mir"]);
    assert!(ran.code == Some(0) && ran.stderr.contains("no decisions"), "{}", ran.stderr);
}

#[test]
fn releases_without_the_pass_say_so() {
    let refusal = Sandbox::with("a.mir", example_mir()).run(&["report", "a.mir", "--llvm", "10"]).refused();
    assert!(refusal.contains("LLVM 10 has no pass that removes"), "{refusal}");
}

#[test]
fn a_file_as_people_save_it_gives_the_same_verdicts() {
    let clean = example_mir();
    let verdicts = |bytes: Vec<u8>| {
        let decisions = Sandbox::with("a.mir", bytes).decisions("a.mir", &[]);
        decisions.iter().map(|at| format!("{} {} {}", at["id"], at["verdict"], at["flip"])).collect::<Vec<_>>()
    };
    let saved: [Vec<u8>; 6] = [
        clean.replace('\n', "\r").into(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into(),
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        clean.replace("\n    ", "\n\t").into(),
        format!("$ llc -stop-before=si-pre-emit-peephole\n{clean}").into(),
        clean.lines().map(|line| format!("    {line}\n")).collect::<String>().into(),
    ];
    let expected = verdicts(clean.into());
    assert_eq!(expected.len(), 5);
    saved.into_iter().for_each(|bytes| assert_eq!(verdicts(bytes), expected));
}

#[test]
fn output_that_is_no_terminal_gets_the_report_and_no_escape_codes() {
    let sandbox = Sandbox::with("a.mir", example_mir().replace("clear_edge", "clear\x1b[2Jedge"));
    for arguments in [&["a.mir"][..], &["explain", "a.mir"], &["report", "a.mir", "--format", "json"]] {
        let printed = sandbox.run(arguments).ok();
        assert!(printed.contains("execz:tone_map:bb.0") && !printed.contains('\x1b'), "{printed}");
    }
}
