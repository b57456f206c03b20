use super::*;
use crate::session::{Asks, read_steps};

fn lesson(steps: &str) -> App {
    let mut script = built_in("example-gpu").unwrap().script().unwrap();
    script.steps = read_steps(steps).unwrap();
    App::replaying(script, preferences()).unwrap()
}

fn type_in(app: &mut App, text: &str) {
    text.chars().for_each(|c| app.handle(Event::Key(KeyCode::Char(c).into())));
    press(app, "enter");
}

/// The screen less the note or question, which may name every possible answer.
fn panes(app: &mut App) -> Buffer {
    app.is_bare = true;
    let buffer = drawn(app, (140, 40));
    app.is_bare = false;
    buffer
}

fn text_of(buffer: &Buffer) -> String {
    buffer.content.iter().map(|cell| cell.symbol()).collect()
}

#[test]
fn no_built_in_lesson_shows_an_answer_before_it_asks() {
    let mut asked = 0;
    for session in LIBRARY {
        let mut app = App::replaying(session.script().unwrap(), preferences()).unwrap();
        // Each frame so far, with what was open in it.
        let mut seen = Vec::new();
        while let Some(is_last) = app.workspace.lesson().map(|player| player.is_at_end()) {
            seen.push((app.session().clone(), text_of(&panes(&mut app))));
            if let Some(question) = app.open_question().cloned() {
                let now = app.session();
                let line = now.open_branch().map(|it| format!("{} {}", it.location.line, it.form.plain_word()));
                let reason = now.focus.as_ref().map(|it| it.reason.chars().take(30).collect::<String>());
                let tells = match question.asks {
                    Asks::Verdict | Asks::Form => {
                        [line, reason, Some("■ keep".into()), Some("◆ rewrite".into())].to_vec()
                    }
                    Asks::Value(_) => vec![Some("lips at".into()), Some("a hint with odds".into())],
                    Asks::Choice { .. } | Asks::Goal(_) => Vec::new(),
                };
                let id = |session: &crate::session::Session| session.focus.as_ref().map(|it| it.id.clone());
                let alike = seen
                    .iter()
                    .filter(|(then, _)| id(then) == id(now) && then.scenario.settings == now.scenario.settings);
                for ((_, shown), tell) in alike.flat_map(|frame| tells.iter().flatten().map(move |tell| (frame, tell)))
                {
                    assert!(!shown.contains(tell), "{}: `{tell}` before {}", session.name, question.text);
                }
                asked += 1;
                press(&mut app, "esc");
            }
            if is_last {
                break;
            }
            app.tick();
        }
    }
    assert_eq!(asked, 24);
}

#[test]
fn a_wrong_answer_gets_its_reason_and_another_try_and_the_end_a_score() {
    let mut app = lesson("- ask: Kept\n- ask: {question: Where, knob: probability}\n");
    for (answer, said) in [("r", "Not so. ThenCycles 10 is over"), ("keep", "Right.")] {
        type_in(&mut app, answer);
        assert!(screen(&mut app, (140, 40)).contains(said), "{answer}");
    }
    press(&mut app, "l");
    for (answer, said) in [(".6", "At probability=.6 the verdict is still keep"), ("much", "takes a probability")] {
        type_in(&mut app, answer);
        let shown = screen(&mut app, (140, 40));
        assert!(shown.contains(said) && !shown.contains("66.67"), "{shown}");
    }
    press(&mut app, "esc");
    let shown = screen(&mut app, (140, 40));
    assert!(
        shown.contains("It flips at probability=0.6667") && shown.contains("Score: 1 of 2 right, 0 at the first try")
    );
}

#[test]
fn a_goal_is_reached_by_a_knob_or_an_edit_but_not_by_the_flip_key() {
    for keys in ["+ + + +", "e down down down down down ctrl-k esc"] {
        let mut app = lesson("- ask: {question: Try, goal: {verdict: rewrite}}\n- say: Done\n");
        press(&mut app, "x");
        assert!(app.open_question().is_some());
        press(&mut app, keys);
        assert!(screen(&mut app, (140, 40)).contains("Right. The goal holds."), "{keys}");
        press(&mut app, "l");
        assert!(app.session().narration == "Done" && !app.session().can_undo());
    }
}

#[test]
fn a_note_goes_with_its_subject_unless_it_announces_the_next() {
    let mut app = open("example-gpu");
    press(&mut app, "N a enter n l");
    assert_eq!(app.session().narration, "a");
    press(&mut app, "n");
    assert_eq!(app.session().narration, "");
}

#[test]
fn a_presenter_hides_every_verdict_and_form() {
    for (name, tells) in
        [("example-gpu", ["removed", "keep", "budget"]), ("9-binary-search", ["8 jump", "rewrite", "jge"])]
    {
        let mut app = open(name);
        assert!(tells.iter().all(|tell| screen(&mut app, (140, 40)).contains(tell)));
        press(&mut app, "H");
        for _ in 0..8 {
            press(&mut app, "}");
            let shown = screen(&mut app, (140, 40));
            assert!(tells.iter().all(|tell| !shown.contains(tell)), "{shown}");
        }
    }
}

#[test]
fn steps_are_reworded_moved_deleted_and_put_in_chapters() {
    let mut app = open("example-gpu");
    press(&mut app, "N a enter l d");
    press(&mut app, ":");
    type_in(&mut app, "ask {question: Why, choices: [one, two], answer: two}");
    press(&mut app, "T k d k K j enter ctrl-u b enter k k c T enter");
    let steps: Vec<_> = app.step_groups().iter().map(|group| steps::wording(&group[0])).collect();
    let question = "ask: {question: Why, choices: {one: \"\", two: \"\"}, answer: two}";
    assert_eq!(steps, ["chapter: T", "goto: execz:tone_map:bb.0", "step: 1", "say: b", question]);
    assert!(app.script().run().unwrap().1.is_empty());
}
