use crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

mod lessons;
mod tasks;

use super::keymap::{Key, Keymap};
use super::state::Overlay;
use super::*;
use crate::session::{Action, Script};
use crate::text::Source;

fn preferences() -> Preferences {
    Preferences {
        look: Look { theme: Theme::named("dark").unwrap(), depth: Depth::True, ascii: false },
        keys: Keymap::default(),
        hides_verdicts: false,
    }
}

fn open(name: &str) -> App {
    App::new(built_in(name).unwrap().script().unwrap().start().unwrap(), preferences())
}

fn press(app: &mut App, keys: &str) {
    keys.split(' ').for_each(|key| app.handle(Event::Key(Key::parse(key).unwrap().event())));
}

fn drawn(app: &mut App, (width, height): (u16, u16)) -> Buffer {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    app.draw(&mut buffer);
    buffer
}

fn screen(app: &mut App, size: (u16, u16)) -> String {
    let line =
        |row: &[ratatui::buffer::Cell]| row.iter().map(|cell| cell.symbol()).collect::<String>().trim_end().to_string();
    drawn(app, size).content.chunks(size.0.into()).map(line).collect::<Vec<_>>().join("\n")
}

const SCENES: [(&str, &str); 13] = [
    ("lanes", "L"),
    ("compare", "C c"),
    ("sweep", "S l l l l"),
    ("graph", "g"),
    ("walk", "l l l"),
    ("wait", "n n end"),
    ("flipped-diff", "x d"),
    ("overview", "o"),
    ("refused-force", "n n n f"),
    ("editor-error", "e ctrl-e ctrl-w ctrl-w ctrl-w ctrl-w 9"),
    ("find", "/ g"),
    ("help", "?"),
    ("quit", "v q"),
];

#[test]
fn snapshots() {
    for (name, keys) in SCENES {
        let mut app = open("example-gpu");
        press(&mut app, keys);
        insta::assert_snapshot!(name, screen(&mut app, (80, 24)));
    }
    let mut app = open("example-gpu");
    press(&mut app, "c");
    insta::assert_snapshot!("wide", screen(&mut app, (140, 40)));
    for (name, keys, size) in
        [("source", "l l", (140, 40)), ("source-stacked", "l l", (80, 24)), ("remedy", "1", (80, 24))]
    {
        let mut app = open("9-binary-search");
        press(&mut app, keys);
        insta::assert_snapshot!(name, screen(&mut app, size));
    }
}

#[test]
fn the_instruction_the_total_the_limit_and_the_verdict_are_always_in_sight() {
    let note = Action::Say("A note that takes two lines of a narrow screen, ".repeat(3));
    for (name, is_presenting) in ["example-gpu", "example-ir", "8-a-hunt", "9-binary-search"]
        .into_iter()
        .flat_map(|name| [(name, false), (name, true)])
    {
        let mut app = open(name);
        app.presenting = is_presenting;
        app.act(note.clone());
        let focus = app.session().focus.clone().unwrap();
        for (step, theme) in focus.walk.steps.iter().zip(Theme::embedded().into_iter().cycle()) {
            app.look.theme = theme;
            press(&mut app, "l");
            let reading = step
                .limit
                .or(focus.walk.limit)
                .map_or(" with no limit".into(), |it| format!(" {} of {it}", step.total));
            for size in [(80, 24), (100, 30), (140, 40), (200, 50)] {
                let shown = screen(&mut app, size);
                let verdict = format!(" {} ", focus.result.decision.verdict.word());
                assert!(["▶ ", &reading, &verdict].iter().all(|part| shown.contains(part)), "{reading}\n{shown}");
            }
        }
    }
}

#[test]
fn no_instruction_and_no_key_is_cut_short() {
    for name in ["example-gpu", "example-ir", "9-binary-search"] {
        for keys in ["c", "c C", "g", "?"] {
            let mut app = open(name);
            press(&mut app, keys);
            for size in [(80, 24), (100, 30), (120, 36), (200, 50)] {
                let shown = screen(&mut app, size);
                let is_code = |cell: &&str| cell.contains(" = ") && cell.contains([',', '%']) && !cell.contains(';');
                let is_help = |cell: &&str| keys == "?" && cell.len() > 60 && !cell.contains('─');
                let mut cells = shown.split(['│', '┃', '\n']).filter(|cell| is_help(cell) || is_code(cell));
                assert!(cells.all(|cell| !cell.contains('…')), "{name} after {keys}\n{shown}");
            }
        }
    }
}

#[test]
fn the_sum_of_a_cmov_stands_under_its_own_rule_and_is_the_one_that_decides() {
    let mut app = open("9-binary-search");
    press(&mut app, "c");
    let shown = screen(&mut app, (200, 50));
    assert!(shown.contains("× 2 ≥ added path") && shown.contains("✓ holds"), "{shown}");
    press(&mut app, "x c");
    let shown = screen(&mut app, (200, 50));
    assert!(shown.contains("≥ threshold") && shown.contains("✗ fails"), "{shown}");
}

#[test]
fn a_line_picked_in_one_pane_is_marked_in_the_others() {
    let mut app = open("9-binary-search");
    let marked = |app: &mut App, code: &str| {
        screen(app, (200, 50)).split(['│', '┃']).any(|cell| cell.starts_with('▎') && cell.contains(code))
    };
    assert!(marked(&mut app, "cmpl %edx, (%rcx") && marked(&mut app, "CMOV64rr") && !marked(&mut app, "shrq"));
    press(&mut app, "k");
    assert!(marked(&mut app, "shrq") && marked(&mut app, "SHR64ri") && !marked(&mut app, "CMOV64rr"));
    press(&mut app, "tab tab j j");
    assert_eq!(app.cursor().line, 8);
}

#[test]
fn a_veto_under_the_users_settings_is_named_in_full_at_every_size() {
    let mut app = open("9-binary-search");
    press(&mut app, "- v");
    for size in [(80, 24), (100, 30), (140, 40), (200, 50)] {
        let shown = screen(&mut app, size);
        assert!(shown.contains("✗ vetoed") && shown.contains("with your settings"), "{shown}");
    }
}

#[test]
fn the_user_stays_on_their_line_when_a_file_changes_on_disk() {
    let mut app = open("9-binary-search");
    press(&mut app, "k k");
    let (here, main) = (app.cursor(), app.session().revision().unwrap().main.source.clone());
    app.file_changed("other.h", &Source::new("other.h", "int x;\n"));
    assert_eq!(app.cursor(), here);
    app.file_changed(main.name(), &main.with_text(format!("// one\n// two\n{}", main.text())));
    assert_eq!(app.cursor().line, here.line + 2);
}

#[test]
fn a_tab_and_a_stop_can_be_clicked_and_the_glossary_starts_with_the_words_in_sight() {
    let mut app = open("9-binary-search");
    for word in ["simplifycfg made", "Graph"] {
        click_on(&mut app, word);
    }
    let session = app.session();
    assert_eq!((session.stop().unwrap().0, session.view), (0, crate::session::View::Graph));
    assert!(screen(&mut app, (140, 40)).contains("↻1"));
    let mut app = open("example-gpu");
    press(&mut app, "K");
    let shown = screen(&mut app, (140, 200));
    let [then_cycles, others, phi] =
        ["│ ThenCycles  ", "OTHER WORDS", "│ PHI  "].map(|words| shown.find(words).unwrap());
    assert!(then_cycles < others && others < phi);
}

#[test]
fn every_scene_draws_at_every_size() {
    let more = ["tab", "M", "P N a enter", ": s", "tab tab tab j", "1", "b", "z", "K", "T", ", d", "backtab backtab"];
    let scenes = SCENES.map(|(_, keys)| keys).into_iter().chain(more);
    for (name, keys) in scenes.flat_map(|keys| [("example-gpu", keys), ("9-binary-search", keys)]) {
        let mut app = open(name);
        press(&mut app, keys);
        for width in [1, 39, 40, 63, 64, 100, 119, 120, 300] {
            for height in [1, 11, 12, 13, 17, 24, 60] {
                assert!(drawn(&mut app, (width, height)).content.iter().any(|cell| cell.symbol() != " "));
            }
        }
    }
}

fn click(column: u16, row: u16) -> Event {
    Event::Mouse(MouseEvent {
        kind: MouseEventKind::Down(MouseButton::Left),
        column,
        row,
        modifiers: KeyModifiers::NONE,
    })
}

fn click_on(app: &mut App, words: &str) {
    let shown = screen(app, (140, 40));
    let place = |(y, line): (usize, &str)| Some((line[..line.rfind(words)?].chars().count() as u16, y as u16));
    let (x, y) = shown.lines().enumerate().find_map(place).unwrap();
    app.handle(click(x, y));
}

#[test]
fn a_click_picks_a_decision_or_a_step() {
    let mut app = open("example-gpu");
    for word in ["clear_edge", "DS_WRITE_B32_gfx9 v"] {
        click_on(&mut app, word);
    }
    assert_eq!(
        (app.session().id(app.session().cursor()).as_str(), app.session().total()),
        ("execz:clear_edge:bb.0", 7)
    );
}

/// Random keys and clicks, with the odd line deleted in the editor or typed as a note.
fn monkey(app: &mut App, random: &mut fastrand::Rng, presses: usize) {
    let keys: Vec<_> =
        "l l l h c n n p a v f u U x + + - [ ] m < > d o g C L j k , . 1 O z } tab esc end home backspace"
            .split(' ')
            .collect();
    for _ in 0..presses {
        match random.usize(..24) {
            0 => press(app, &format!("e {}ctrl-k esc esc", "down ".repeat(random.usize(..12)))),
            1 => press(app, ["N # : space a enter", "s k enter", "s enter", "/ a down enter"][random.usize(..4)]),
            2 => {
                drawn(app, (140, 40));
                app.handle(click(random.u16(..140), random.u16(..39)));
            }
            _ => press(app, keys[random.usize(..keys.len())]),
        }
    }
    if !matches!(app.overlay, Overlay::None) {
        app.handle(Event::Key(KeyCode::Esc.into()));
    }
}

#[test]
fn any_session_replays_to_the_same_screen_and_undoes_to_the_input() {
    let examples: Vec<_> = LIBRARY.iter().collect();
    let (mut edits, mut choices) = (0, 0);
    for seed in 0..24 {
        let name = examples[seed % examples.len()].name;
        let mut live = open(name);
        monkey(&mut live, &mut fastrand::Rng::with_seed(seed as u64), 50);
        let yaml = live.script().to_yaml(&Default::default());
        let script = Script::read(&Source::new("s.yaml", &yaml)).unwrap();
        assert_eq!(script.run().unwrap().1.into_iter().next().map(|fault| fault.error), None, "seed {seed}");
        edits += script.steps.iter().filter(|step| matches!(step, Action::Edit { .. })).count();
        choices += script.steps.iter().filter(|step| matches!(step, Action::Choose(..))).count();
        let mut replayed = App::replaying(script, preferences()).unwrap();
        press(&mut replayed, "end home ] end enter");
        let state = |app: &mut App| {
            // These are how one user looks at the session, and no part of it.
            (app.workspace.pane, app.workspace.knob, app.scroll, app.message) =
                (state::Pane::home(app.session()), 0, 0, None);
            app.workspace.source_cursor = Default::default();
            app.workspace.mark_recorded();
            (app.session().scenario.output().ok(), app.session().entries().clone(), drawn(app, (140, 40)))
        };
        let is_same = state(&mut live) == state(&mut replayed);
        assert!(is_same, "seed {seed}\n{}\n{}", screen(&mut live, (140, 40)), screen(&mut replayed, (140, 40)));
        while live.act(Action::Undo) {}
        assert!(
            live.session().scenario.has_same_input(&open(name).session().scenario)
                || live.session().revision().is_none()
        );
        let (undone, fresh) = (&live.session().scenario, open(name).session().scenario.clone());
        assert!(undone.document.source().text() == fresh.document.source().text());
        assert_eq!((&undone.settings, &undone.choices), (&fresh.settings, &fresh.choices));
    }
    assert!(edits > 10 && choices > 50, "{edits} {choices}");
}

#[test]
fn a_large_input_is_saved_with_only_the_functions_visited() {
    let mut script = built_in("example-gpu").unwrap().script().unwrap();
    let function = |name: usize| format!("---\nname: f{name}\nbody: |\n  bb.0:\n    S_ENDPGM 0\n...\n");
    script.input =
        Source::new("a.mir", script.input.text().to_string() + &(0..2000).map(function).collect::<String>()).into();
    let mut app = App::new(script.start().unwrap(), preferences());
    press(&mut app, "/ g a t enter f");
    let saved = app.script();
    let start = saved.start().unwrap();
    let names: Vec<_> = start.document().program().functions().iter().map(|function| function.name.as_str()).collect();
    assert_eq!(names, ["tone_map", "gather"]);
    assert!(saved.run().unwrap().1.is_empty());
}

#[test]
fn fuzz_the_keys() {
    let keys: Vec<_> =
        super::keys::BINDINGS.iter().filter(|binding| binding.section != keys::Section::Replay).collect();
    let case = |random: &mut fastrand::Rng| {
        let mut app = App::replaying(LIBRARY[random.usize(1..LIBRARY.len())].script().unwrap(), preferences()).unwrap();
        for _ in 0..60 {
            match random.usize(..5) {
                0 => press(&mut app, ["enter", "esc", "]", "end", "y", "ctrl-k", "tab", "é", "9"][random.usize(..9)]),
                1 => app.handle(click(random.u16(..150), random.u16(..45))),
                2 if !app.workspace.is_replaying() && matches!(app.overlay, Overlay::None) => {
                    app.run(keys[random.usize(..keys.len())].command)
                }
                2 => press(&mut app, "enter"),
                3 => monkey(&mut app, random, 1),
                _ => drop(drawn(&mut app, (random.u16(1..150), random.u16(1..45)))),
            }
        }
    };
    crate::fuzz::run(case, 20);
}

fn nested(depth: usize) -> App {
    let head = |at: usize| format!("  bb.{at}:\n    S_CBRANCH_EXECZ %bb.{}, implicit $exec\n", 2 * depth - at);
    let blocks = (0..depth).map(head).chain((depth..=2 * depth).map(|at| format!("  bb.{at}:\n    S_NOP 0\n")));
    let mut app = open("example-gpu");
    assert!(app.act(Action::Reload(format!("---\nname: f\nbody: |\n{}...\n", blocks.collect::<String>()))));
    app
}

#[test]
fn the_graph_of_a_long_region_says_that_it_is_cut() {
    for (depth, caption) in [(16, "edges not drawn"), (500, "the first 32 of 1000 blocks")] {
        let mut app = nested(depth);
        press(&mut app, "g");
        assert!(screen(&mut app, (80, 24)).contains(caption), "{}", screen(&mut app, (80, 24)));
    }
}

#[test]
fn the_lists_follow_every_action() {
    for (seed, example) in LIBRARY.iter().enumerate() {
        let (mut app, mut random) = (open(example.name), fastrand::Rng::with_seed(seed as u64));
        for _ in 0..30 {
            monkey(&mut app, &mut random, 1);
            let session = app.session();
            let is_listed =
                |&at: &usize| at == session.cursor() || session.entries()[at].tags().any(|tag| tag == session.filter);
            let listed: Vec<_> = (0..session.entries().len()).filter(is_listed).collect();
            assert_eq!(session.listed(), listed, "{}", example.name);
            let by_cause = session.listed_by_cause();
            for group in &by_cause.groups {
                let decision = |at: usize| &session.entries()[at].result.decision;
                let mut members = listed.clone();
                members.retain(|&at| {
                    (decision(at).pass, decision(at).verdict, decision(at).cause)
                        == (group.pass, group.verdict, group.cause)
                });
                members.sort_by_key(|&at| decision(at).excess.unwrap_or(u64::MAX));
                assert_eq!(by_cause.order[group.places.clone()], members, "{}", example.name);
            }
            assert_eq!(by_cause.order.len(), listed.len());
        }
    }
}
