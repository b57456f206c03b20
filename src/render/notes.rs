//! The words for what a copy's form rests on, and whom it shares its jump with.

use super::names::{file_name, short_name};
use crate::compile::{BranchCopy, Note, Sharing};
use crate::model::{Form, Location};

pub const NEEDS_BUILD: &str = "A story needs the build, since a program does not record what the compiler did. \
    Name the project's folder, with --build CMD unless Cargo builds it";

pub const NOT_REPRODUCED: &str =
    "Its story is not known: outside the link, opt and llc give its function other jumps than the program has";

const MOST_NAMED_PLACES: usize = 3;

/// A sentence without its full stop. None for a copy that has its own instruction to itself.
pub fn note_text(copy: &BranchCopy) -> Option<String> {
    let noun = if copy.form == Form::Select { "select" } else { "jump" };
    let others = places_text(&copy.shared_with);
    let owner = copy.shared_with.first().map_or("another copy of it".into(), place_text);
    let listed_with = match copy.shared_with.first() {
        Some(place) => format!("{noun} at {}", place_text(place)),
        None => format!("{noun} that is named"),
    };
    Some(match (&copy.note, copy.sharing) {
        (Some(note @ (Note::OneOfSeveral | Note::PartNotKnown)), _) => plain_note_text(note).into(),
        (_, Some(Sharing::Merged)) => format!("Its test is a part of the {noun} at {owner}"),
        (_, Some(Sharing::SameTest)) => format!("Its test also decides the {noun} that is listed at {owner}"),
        (_, Some(Sharing::Case)) => format!("Its test became a case of the switch at {owner}"),
        (_, Some(Sharing::Threaded)) => {
            format!("The jump at {owner} settles its test, and goes straight to the right arm")
        }
        (_, Some(Sharing::Guarded)) => {
            format!("Its own jump is gone. The {listed_with} guards what is left of an arm, and may be what settles it")
        }
        (_, Some(Sharing::Fed)) => {
            format!(
                "No jump is known to be its own. One way out of the {listed_with} settles its test, but the test may always go that way"
            )
        }
        (_, Some(Sharing::Doubted)) => {
            format!("It is listed with the {listed_with}, but LLVM may have left nothing of its test there")
        }
        (_, Some(Sharing::Returned)) => {
            format!(
                "No instruction is known to be its own. The {listed_with} tests what its function returns, and may hold its test"
            )
        }
        (_, Some(Sharing::Unmatched)) => {
            format!(
                "No instruction is known to be its own. A part of the {listed_with} is no known test's, and may be its test"
            )
        }
        (Some(note @ Note::TestsAMask), _) if !copy.shared_with.is_empty() => {
            format!("{} together with {others}", plain_note_text(note))
        }
        (Some(Note::MergedTail), _) if copy.shared_with.is_empty() => {
            "Its copies end in the same code, so the back end merged their jumps into one".into()
        }
        (Some(Note::MergedTail), _) => {
            format!("It ends in the same code as {others}, so the back end merged their jumps into one")
        }
        (Some(note @ Note::InACallee(callee)), _) => {
            format!("{} `{}`, which has no lines", plain_note_text(note), short_name(callee))
        }
        (Some(note), _) => plain_note_text(note).into(),
        (None, None) if copy.shared_with.is_empty() => return None,
        (None, None) => format!("It shares its {noun} with {others}"),
    })
}

fn plain_note_text(note: &Note) -> &'static str {
    match note {
        Note::InlineAssembly => "The jump is written in assembly",
        Note::NoLine => {
            "The compiler gave this jump no line, so it is listed at the nearest line before it, or else where its function or file starts"
        }
        Note::TestNotFound => {
            "No written test is found for this jump, so it is listed at a value that it tests, or else at its own line"
        }
        Note::InACallee(_) => "It is a test inside",
        Note::LeftOverIterations => "The loop was unrolled, and this jump tests whether any iterations are left over",
        Note::NarrowDivision => "A wide division is slow here, and this jump tests whether a narrower one will do",
        Note::SquareRoot => "This jump picks between the square root instruction and a call of the library",
        Note::OneOfSeveral => {
            "No line says whose this jump is. By the code round it, it may be this test's or another's"
        }
        Note::SelectHasNoLine => "The instruction that is named has no line, so it may be that of other code nearby",
        Note::TestsAMask => {
            "The back end has laid the ways one after the other, and this jump acts on a mask that its test sets"
        }
        Note::OutcomeIsKnown => {
            "This jump is left over on a way where the outcome is known, and only asks whether any lane is running"
        }
        Note::PartNotKnown => {
            "The condition has several tests and several jumps, and which jump is this test's is not known"
        }
        Note::MergedTail => "The back end merged its jump with another",
        Note::Masked => "Its arms run masked under EXEC, with no jump to skip them",
        Note::MergedFunction => "Its function was replaced by another that has the same code",
        Note::NoCodeLeft => "No code that carries a line of its function is left",
        Note::NotFollowed => "Following the branches changes this function's jumps, so this one has no line",
        Note::FollowingChangesIt => {
            "Following it changes this function's jumps or selects, so the real ones are not known"
        }
        Note::MayHaveLostItsLine => {
            "No instruction carries its line, but a jump in this function has lost its line and could be it"
        }
        Note::MayBeMerged => {
            "No jump is known to be its own, but the back end may have merged one with that of another copy"
        }
        Note::SelectsNotKnown => "It has no jump, and this target's selects are not known",
        Note::TooManyOnItsLine => "Its line has too many branches to tell apart",
        Note::LinkDecides => "The link makes the final code",
        Note::MayBeATailCall => "This indirect jump may be a tail call, which only the build could tell",
        Note::Unreadable => "This target's assembly cannot be read",
    }
}

/// "a.c:3:7, a.c:4:9 and 2 more"
fn places_text(places: &[Location]) -> String {
    let mut named: Vec<_> = places.iter().take(MOST_NAMED_PLACES).map(place_text).collect();
    if places.len() > named.len() {
        named.push(format!("{} more", places.len() - named.len()));
    }
    match named.pop() {
        Some(last) if !named.is_empty() => format!("{} and {last}", named.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// A library's path would fill the line.
pub fn place_text(place: &Location) -> String {
    let path = place.short_path();
    let path = if path.starts_with('/') { file_name(path) } else { path };
    Location { path: path.into(), ..*place }.to_string()
}
