use super::*;
use crate::engine::Ruling;
use crate::model::Decision;
use crate::session::View;

const ON_SOURCE: [&str; 4] = ["0-start-here", "8-a-hunt", "9-binary-search", "10-constant-time"];

const SIZE: (u16, u16) = (140, 40);

fn handing_out_all(name: &str) -> App {
    let mut app = open(name);
    app.chores.handed_out_above = Some(0);
    app
}

fn do_the_chores(app: &mut App) {
    drawn(app, SIZE);
    while let Some(chore) = app.next_chore() {
        chore();
        drawn(app, SIZE);
    }
}

#[test]
fn a_long_input_is_charted_by_chores_and_ends_as_the_same_chart() {
    let [mut at_once, mut gradual] = [false, true].map(|hands_out| {
        let mut app = open("example-gpu");
        if hands_out {
            app.hand_out_chores();
        }
        let long = app.stepper().document().source().text().to_string() + &"# padding\n".repeat(20_000);
        assert!(app.act(Action::Reload(long)));
        press(&mut app, "S");
        app
    });
    assert!(screen(&mut gradual, SIZE).contains("counting…"));
    gradual.next_chore().unwrap()();
    for app in [&mut at_once, &mut gradual] {
        press(app, "l l");
    }
    assert!(gradual.next_chore().is_some() && at_once.next_chore().is_none());
    do_the_chores(&mut gradual);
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
            assert!(!app.stepper().is_decided() && shown.contains("deciding the rest"), "{key}\n{shown}");
        }
        do_the_chores(&mut app);
        assert!(!screen(&mut app, SIZE).contains("deciding"));
    }
}

#[test]
fn a_flip_shows_in_the_walk_at_once_and_in_the_list_after_the_chore() {
    let mut app = handing_out_all("9-binary-search");
    assert!(screen(&mut app, SIZE).contains("◆ rewrite"));
    press(&mut app, "x");
    let first = screen(&mut app, SIZE);
    assert!(first.contains("keep") && !first.contains("flipped"), "{first}");
    do_the_chores(&mut app);
    assert!(screen(&mut app, SIZE).contains("1 decision flipped"));
    assert!(app.flipped_branches().contains(&app.stepper().landmark().unwrap().id));
}

#[test]
fn the_screen_ends_the_same_whenever_the_chores_are_done() {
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
                do_the_chores(&mut gradual);
                // A count of flips may come late, over the footer.
                (at_once.message, gradual.message) = (None, None);
                assert_eq!(screen(&mut gradual, SIZE), screen(&mut at_once, SIZE), "seed {seed}");
                assert!(gradual.stepper().entries() == at_once.stepper().entries(), "seed {seed}");
            }
        }
    }
}

#[test]
fn a_decision_sought_by_itself_is_the_one_in_the_list() {
    let without_origin = |ruling: &Ruling| {
        let decision = Decision { origin: None, ..ruling.decision.clone() };
        (Ruling { decision, ..ruling.clone() }, ruling.decision.branch())
    };
    let mut overridden = 0;
    for (seed, example) in LIBRARY.iter().enumerate() {
        let (mut app, mut random) = (open(example.name), fastrand::Rng::with_seed(seed as u64));
        for _ in 0..12 {
            let count = app.stepper().entries().len();
            app.go_to(random.usize(..count));
            press(&mut app, ["+ +", "-", "x", "v", "f", "<"][random.usize(..6)]);
            let stepper = app.stepper();
            for (at, entry) in stepper.entries().iter().enumerate() {
                let focus = stepper.world.explain(&stepper.id(at)).unwrap().unwrap();
                assert_eq!(without_origin(&focus.ruling), without_origin(&entry.ruling), "{}", example.name);
                overridden += usize::from(entry.ruling.choice.is_some());
            }
        }
    }
    assert!(overridden > 50, "{overridden}");
}
