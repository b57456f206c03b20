use super::*;
use crate::engine::DecisionResult;
use crate::model::Decision;
use crate::session::View;

const ON_SOURCE: [&str; 4] = ["0-start-here", "8-a-hunt", "9-binary-search", "10-constant-time"];

const SIZE: (u16, u16) = (140, 40);

fn handing_out_all(name: &str) -> App {
    let mut app = open(name);
    app.hands_out_tasks_above = Some(0);
    app
}

fn do_the_tasks(app: &mut App) {
    drawn(app, SIZE);
    while let Some(task) = app.next_task() {
        task();
        drawn(app, SIZE);
    }
}

#[test]
fn a_long_input_is_charted_by_tasks_and_ends_as_the_same_chart() {
    let [mut at_once, mut gradual] = [false, true].map(|hands_out| {
        let mut app = open("example-gpu");
        if hands_out {
            app.hand_out_tasks();
        }
        let long = app.session().document().source().text().to_string() + &"# padding\n".repeat(20_000);
        assert!(app.act(Action::Reload(long)));
        press(&mut app, "S");
        app
    });
    assert!(screen(&mut gradual, SIZE).contains("counting…"));
    gradual.next_task().unwrap()();
    for app in [&mut at_once, &mut gradual] {
        press(app, "l l");
    }
    assert!(gradual.next_task().is_some() && at_once.next_task().is_none());
    do_the_tasks(&mut gradual);
    assert_eq!(screen(&mut gradual, SIZE), screen(&mut at_once, SIZE));
}

#[test]
fn in_every_view_a_key_is_drawn_with_only_the_open_decision_decided() {
    for view in View::ALL {
        let mut app = handing_out_all("9-binary-search");
        assert!(app.act(Action::View(view)) && app.act(Action::Filter("flipped".into())));
        for key in ["+", "-", "v", "u", "<"] {
            press(&mut app, key);
            let shown = screen(&mut app, SIZE);
            assert!(!app.session().is_decided() && shown.contains("deciding the rest"), "{key}\n{shown}");
        }
        do_the_tasks(&mut app);
        assert!(!screen(&mut app, SIZE).contains("deciding"));
    }
}

#[test]
fn a_flip_shows_in_the_walk_at_once_and_in_the_list_after_the_task() {
    let mut app = handing_out_all("9-binary-search");
    assert!(screen(&mut app, SIZE).contains("◆ rewrite"));
    press(&mut app, "x");
    let first = screen(&mut app, SIZE);
    assert!(first.contains("keep") && !first.contains("flipped"), "{first}");
    do_the_tasks(&mut app);
    assert!(screen(&mut app, SIZE).contains("1 decision flipped"));
    assert!(app.flipped_branches().contains(&app.session().open_branch().unwrap().id));
}

#[test]
fn the_screen_ends_the_same_whenever_the_tasks_are_done() {
    let keys: Vec<_> = "l c + + - x ] [ v a f u U < > m d g C z , . n p".split(' ').collect();
    for seed in 0..16 {
        let name = ON_SOURCE[seed % ON_SOURCE.len()];
        let (mut at_once, mut gradual) = (open(name), handing_out_all(name));
        let mut random = fastrand::Rng::with_seed(seed as u64);
        for _ in 0..30 {
            let key = keys[random.usize(..keys.len())];
            press(&mut at_once, key);
            press(&mut gradual, key);
            if random.bool() {
                do_the_tasks(&mut gradual);
                // A count of flips may come late, over the footer.
                (at_once.message, gradual.message) = (None, None);
                assert_eq!(screen(&mut gradual, SIZE), screen(&mut at_once, SIZE), "seed {seed}");
                assert!(gradual.session().entries() == at_once.session().entries(), "seed {seed}");
            }
        }
    }
}

#[test]
fn a_decision_sought_by_itself_is_the_one_in_the_list() {
    let without_origin = |result: &DecisionResult| {
        let decision = Decision { origin: None, ..result.decision.clone() };
        (DecisionResult { decision, ..result.clone() }, result.decision.branch())
    };
    let mut overridden = 0;
    for (seed, example) in LIBRARY.iter().enumerate() {
        let (mut app, mut random) = (open(example.name), fastrand::Rng::with_seed(seed as u64));
        for _ in 0..12 {
            let count = app.session().entries().len();
            app.go_to(random.usize(..count));
            press(&mut app, ["+ +", "-", "x", "v", "f", "<"][random.usize(..6)]);
            let session = app.session();
            for (at, entry) in session.entries().iter().enumerate() {
                let focus = crate::session::Focus::new(&session.scenario, &session.id(at)).unwrap().unwrap();
                assert_eq!(without_origin(&focus.result), without_origin(&entry.result), "{}", example.name);
                overridden += usize::from(entry.result.choice.is_some());
            }
        }
    }
    assert!(overridden > 50, "{overridden}");
}
