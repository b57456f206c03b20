use std::collections::BTreeMap;

use super::*;
use crate::session::{Answer, Asks, Expectation, Question, Session, read_steps};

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
    let mut buffer = drawn(app, (140, 48));
    let has_the_note = |row: &[ratatui::buffer::Cell]| {
        let text: String = row.iter().take(14).map(|cell| cell.symbol()).collect();
        text.contains("Your turn") || text.contains(" Note ")
    };
    let rows = buffer.content.chunks(140).position(has_the_note).unwrap_or(46);
    buffer.content[rows * 140..].iter_mut().for_each(|cell| cell.reset());
    buffer
}

fn text_of(buffer: &Buffer) -> String {
    buffer.content.iter().map(|cell| cell.symbol()).collect()
}

/// What would give the answer away, if the panes showed it.
fn tells(question: &Question, session: &Session) -> Vec<String> {
    let flip = ["lips at", "a hint with odds"].map(String::from);
    let mut outcome = vec!["■ keep".to_string(), "◆ rewrite".into()];
    outcome.extend(session.open_branch().map(|it| format!("{} {}", it.location.line, it.form.plain_word())));
    match &question.asks {
        Asks::Verdict | Asks::Form => {
            outcome.extend(session.focus.as_ref().map(|it| start_of(&it.reason)));
            outcome
        }
        Asks::Value(_) | Asks::Goal(_) => flip.into(),
        Asks::Choice { answers, right } => {
            let answer = &answers[*right];
            outcome.extend([&answer.text].into_iter().chain(&answer.reason).map(|text| start_of(text)));
            outcome
        }
    }
}

/// As much of a sentence as stays on one line of a pane.
fn start_of(sentence: &str) -> String {
    sentence.chars().take(30).collect()
}

/// Only the right answer is taken, and the screen says why each is right or wrong.
fn check_choice(app: &mut App, answers: &[Answer], right: usize) {
    assert!(screen(app, (140, 40)).contains("Hidden until you have answered."));
    let wrong = (0..answers.len()).filter(|&at| at != right);
    for at in wrong.chain([right]) {
        let reason = start_of(answers[at].reason.as_ref().unwrap());
        assert!(!screen(app, (140, 40)).contains(&reason), "`{reason}` is there before it is picked");
        type_in(app, &(at + 1).to_string());
        let shown = screen(app, (140, 40));
        assert!(shown.contains(&reason), "{shown}");
        assert_eq!(app.open_question().is_none(), at == right, "{shown}");
    }
}

/// The goal does not hold yet, and the learner can reach it with no compiler.
fn check_goal(app: &mut App, question: &Question, goal: &Expectation) {
    let session = app.session();
    assert!(session.check(goal).is_err(), "it holds already: {}", question.text);
    let moves = session.moves(question);
    let way = moves.iter().find(|(_, after)| after.check(goal).is_ok());
    let (name, _) = way.unwrap_or_else(|| panic!("nothing reaches it: {}", question.text));
    let answer = start_of(&format!("One way is {name}"));
    assert!(!screen(app, (140, 40)).contains(&answer), "{answer}");
    press(app, "esc");
    let shown = screen(app, (140, 40));
    assert!(shown.contains(&answer), "{shown}");
}

#[test]
fn no_built_in_lesson_shows_an_answer_before_it_asks() {
    let focus = |session: &Session| session.focus.as_ref().map(|it| it.id.clone());
    let mut asked = BTreeMap::<&str, usize>::new();
    for lesson in LIBRARY {
        let mut app = App::replaying(lesson.script().unwrap(), preferences()).unwrap();
        // Each frame so far, with what was open in it.
        let mut seen = Vec::new();
        while let Some(is_last) = app.workspace.lesson().map(|player| player.is_at_end()) {
            seen.push((app.session().clone(), text_of(&panes(&mut app))));
            if let Some(question) = app.open_question().cloned() {
                let now = app.session();
                let is_alike =
                    |then: &Session| focus(then) == focus(now) && then.scenario.settings == now.scenario.settings;
                // A choice builds on what the learner has been shown, so only the frame that asks must be silent.
                let first = if matches!(question.asks, Asks::Choice { .. }) { seen.len() - 1 } else { 0 };
                for (_, shown) in seen[first..].iter().filter(|(then, _)| is_alike(then)) {
                    for tell in tells(&question, now) {
                        assert!(!shown.contains(&tell), "{}: `{tell}` before {}", lesson.name, question.text);
                    }
                }
                let kind = match &question.asks {
                    Asks::Choice { answers, right } => {
                        check_choice(&mut app, answers, *right);
                        "choice"
                    }
                    Asks::Goal(goal) => {
                        check_goal(&mut app, &question, goal);
                        "goal"
                    }
                    Asks::Verdict | Asks::Form | Asks::Value(_) => {
                        press(&mut app, "esc");
                        "prediction"
                    }
                };
                *asked.entry(kind).or_default() += 1;
            }
            if is_last {
                break;
            }
            app.tick();
        }
    }
    assert_eq!(asked, [("choice", 4), ("goal", 3), ("prediction", 17)].into());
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
