//! What the lessons claim, against the real compilers.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{Sandbox, count, llvm, llvm_folder, mnemonics, project, session_input};

/// Holds each expected verdict against the compiler that the lesson has chosen by then. Returns how many it could.
fn confirm(name: &str) -> usize {
    let lesson: Value =
        serde_yaml::from_str(&std::fs::read_to_string(project(&format!("sessions/{name}.yaml"))).unwrap()).unwrap();
    let (sandbox, mut settings) = (
        Sandbox::with("input", session_input(name)),
        BTreeMap::from([("llvm".to_string(), lesson["settings"]["llvm"].to_string())]),
    );
    let (mut id, mut confirmed) = (None, 0);
    for step in lesson["steps"].as_array().unwrap() {
        id = step.get("goto").or(id);
        if step["set"].get("llvm").is_some() {
            settings.remove("model");
        }
        settings
            .extend(step["set"].as_object().into_iter().flatten().map(|(key, value)| (key.clone(), value.to_string())));
        settings.retain(|_, value| {
            value != "\"default\"" && step != "undo" || step == "undo" && value.parse::<u8>().is_ok()
        });
        // A what-if has no compiler to confirm it.
        if let (Some(verdict), 1) = (step["expect"].get("verdict"), settings.len()) {
            let ran = sandbox.run(&[
                "verify",
                "input",
                "--format",
                "json",
                "--toolchain",
                &llvm_folder(settings["llvm"].parse().unwrap()),
            ]);
            let report: Value = serde_json::from_str(&ran.ok()).unwrap();
            let found = report["files"][0]["decisions"]
                .as_array()
                .unwrap()
                .iter()
                .find(|at| id.is_none_or(|id| at["id"] == *id));
            assert_eq!(&found.unwrap()["compiler"], verdict, "{name}: {id:?} in {settings:?}");
            confirmed += 1;
        }
    }
    confirmed
}

#[test]
#[ignore = "needs LLVM"]
fn every_lesson_asks_a_question_and_its_verdicts_are_the_compilers() {
    let files = std::fs::read_dir(project("sessions")).unwrap().map(|entry| entry.unwrap().path());
    let mut lessons: Vec<_> =
        files.filter(|path| path.file_name().unwrap().to_str().unwrap().starts_with(char::is_numeric)).collect();
    lessons.retain(|path| !project("sessions/drafts").join(path.file_name().unwrap()).exists());
    lessons.retain(|path| !path.ends_with("11-measured.yaml"));
    assert_eq!(lessons.len(), 7);
    for path in lessons {
        assert!(std::fs::read_to_string(&path).unwrap().contains("- ask:"));
        assert!(confirm(path.file_stem().unwrap().to_str().unwrap()) >= 2, "{path:?}");
    }
}

/// It was recorded with `--run`, so it cannot be packed again.
#[test]
fn the_lesson_with_a_measurement_shows_it_only_after_its_question() {
    let sandbox = Sandbox::new();
    sandbox.run(&["replay", "11-measured", "--check", "--html", "a.html"]).ok();
    let page = sandbox.read("a.html");
    assert!(page.find("class=\"asked\"").unwrap() < page.find("Measured against the program as built").unwrap());
}

/// Packing holds each `expect` against a fresh compile.
#[test]
#[ignore = "needs LLVM"]
fn every_lesson_on_source_packs_anew_into_the_same_steps() {
    for name in ["0-start-here", "8-a-hunt", "9-binary-search", "10-constant-time"] {
        let draft = project(&format!("sessions/drafts/{name}.yaml"));
        let packed = Sandbox::new().run(&["pack", draft.to_str().unwrap(), "-o", "-"]).ok();
        let built_in = std::fs::read_to_string(project(&format!("sessions/{name}.yaml"))).unwrap();
        let [fresh, kept] = [&packed, &built_in].map(|text| text.split_once("\ncompiled:").unwrap().0);
        assert_eq!(fresh, kept, "sessions/drafts/pack rebuilds it");
        assert!(kept.matches("- expect:").count() >= 2 && kept.contains("- ask:"));
    }
}

#[test]
#[ignore = "needs LLVM"]
fn the_barrier_of_lesson_10_leaves_only_the_loops_own_jumps() {
    let code = std::fs::read_to_string(project("sessions/drafts/lookup.c")).unwrap();
    let hidden = code.replace("(i == secret);", "(i == secret); __asm__(\"\" : \"+r\"(mask));");
    let jumps = |code: &str| {
        let names = mnemonics(&Sandbox::with("a.c", code), "a.c", 22, "-O2");
        count(&names, "j") - count(&names, "jmp")
    };
    assert_eq!([jumps(&code), jumps(&hidden)], [3, 2]);
}

#[test]
#[ignore = "needs LLVM"]
fn the_register_counts_of_lesson_7_are_real() {
    let sandbox = Sandbox::with("a.mir", session_input("7-copying-si-if"));
    for (model, registers, xors) in [("17", 2, 0), ("16", 3, 1)] {
        let mir = sandbox.run(&["apply", "a.mir", "--llvm", model, "-o", "-"]).ok();
        for release in [19, 22] {
            let assembly =
                llvm("llc", release, &["-x", "mir", "-mcpu=tahiti", "-start-after=early-tailduplication"], &mir).ok();
            assert!(
                assembly.contains(&format!("; NumVgprs: {registers}\n"))
                    && assembly.matches("s_xor_b64").count() == xors
            );
        }
    }
}
