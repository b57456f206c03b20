//! The screen and `explain` tell the same story of a branch, and offer the same remedies.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::{Sandbox, ask};

const SOURCE: &str = "\
void alarm(int);
int watch(int heat, int load, int score) {
  if (heat > 90 && load > 7) alarm(heat);
  return score;
}
int bonus(int level, int score) {
  if (level > 3) score += level;
  return score;
}
";

const FLAGS: &str = "-O2 --target=x86_64-linux-gnu";

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("not a list: {value}"))
}

/// What the screen is given to show, once it has been at this place.
fn packed(sandbox: &Sandbox, line: u32, column: u32) -> Value {
    let draft = json!({
        "branchwise": 2,
        "input": {"file": "a.c", "flags": FLAGS.split(' ').collect::<Vec<_>>()},
        "steps": [{"goto": {"line": line, "column": column}}],
    });
    sandbox.write("draft.yaml", serde_yaml::to_string(&draft).unwrap());
    let session: Value =
        serde_yaml::from_str(&sandbox.run(&["pack", "draft.yaml", "-o", "-", "--llvm", "22"]).ok()).unwrap();
    let encoded: String = session["compiled"].as_str().unwrap().split_whitespace().collect();
    let json = zstd::decode_all(BASE64_STANDARD.decode(encoded).unwrap().as_slice()).unwrap();
    serde_json::from_slice::<Value>(&json).unwrap()[0].take()
}

fn assert_same_story(shown: &Value, explained: &Value) {
    let reasons: Vec<_> = list(&shown["reasons"]).iter().map(|reason| reason["text"].as_str().unwrap()).collect();
    assert!(!reasons.is_empty());
    assert_eq!(reasons.join(". "), explained["reason"]);
    let shown_stop = |stop: &Value| json!([stop["reason"]["pass"], stop["reason"]["text"], stop["decision"]]);
    let explained_stop = |stop: &Value| json!([stop["pass"], stop["reason"], stop["decision"]]);
    assert_eq!(
        list(&shown["stops"]).iter().map(shown_stop).collect::<Vec<_>>(),
        list(&explained["history"]).iter().map(explained_stop).collect::<Vec<_>>()
    );
}

/// The JSON gives a remedy no name, so each is known by what it changes and what comes of that.
fn assert_same_remedies(shown: &Value, explained: &Value) {
    let shown_remedy =
        |it: &Value| json!([it["rewrite"]["patch"], it["flags"], it["outcome"], it["effects"], it["caveat"]]);
    let explained_remedy = |it: &Value| json!([it["patch"], it["flags"], it["outcome"], it["effects"], it["caveat"]]);
    assert_eq!(
        list(&shown["remedies"]).iter().map(shown_remedy).collect::<Vec<_>>(),
        list(&explained["remedies"]).iter().map(explained_remedy).collect::<Vec<_>>()
    );
    assert_eq!(shown["tried"], explained["tried"]);
}

#[test]
#[ignore = "needs LLVM"]
fn a_packed_session_has_the_reasons_and_the_remedies_that_explain_gives() {
    let mut remedy_count = 0;
    let mut failure_count = 0;
    for (line, column) in [(3, 12), (3, 25), (7, 13)] {
        // Each side has a new cache, so that neither can copy the other's answer.
        let place = format!("{line}:{column}");
        let explained = ask(&Sandbox::with("a.c", SOURCE), &["explain", "a.c", "--at", &place], 22, FLAGS);
        let compiled = packed(&Sandbox::with("a.c", SOURCE), line, column);

        let branch = &explained["branches"][0];
        assert_eq!(branch["id"], format!("a.c:{place}"));
        let location = json!({"path": "a.c", "line": line, "column": column});
        let listed = list(&compiled["atlas"]["branches"]).iter().find(|it| it["location"] == location).unwrap();
        let id = listed["id"].to_string();
        assert_same_story(&compiled["stories"][&id], &branch["copies"][0]);
        assert_same_remedies(&compiled["advice"][&id], branch);
        remedy_count += list(&branch["remedies"]).len();
        failure_count += list(&branch["tried"]).len();
    }
    assert!(remedy_count > 0);
    assert!(failure_count > 0);
}
