//! Small random changes to a text or to JSON.

use std::collections::BTreeSet;
use std::ops::Range;

use fastrand::Rng;
use serde_json::Value;

const ODD_WORDS: &str = "é \" ( ) [ ] { } < , ; : % @ ! # = \t 0 -1 4294967295 99999999999999999999";
const ODD_NUMBERS: [u64; 6] = [0, 1, 1000, 65_536, u32::MAX as u64, u64::MAX];

/// Most lines of a long text bear on nothing, so it gets more changes.
const LINES_PER_CHANGE: usize = 60;

pub fn pick<'a, T>(items: &'a [T], random: &mut Rng) -> &'a T {
    &items[random.usize(..items.len())]
}

/// Never the same as `text`.
pub fn mutated(text: &str, random: &mut Rng) -> String {
    mutated_within(text, 0..usize::MAX, random)
}

/// Changes only the lines in `range`, which count from 0.
pub fn mutated_within(text: &str, range: Range<usize>, random: &mut Rng) -> String {
    let original: Vec<String> = text.split('\n').map(Into::into).collect();
    let range = range.start..range.end.min(original.len());
    let mut lines = original.clone();
    while lines == original {
        for _ in 0..random.usize(1..4 + range.len() / LINES_PER_CHANGE) {
            change_line(&mut lines, range.clone(), random);
        }
    }
    lines.join("\n")
}

fn change_line(lines: &mut Vec<String>, range: Range<usize>, random: &mut Rng) {
    let at = random.usize(range.clone());
    let other = random.usize(range);
    match random.usize(..8) {
        0 => lines.insert(at, lines[other].clone()),
        1 => lines.swap(at, other),
        2 => lines[at].clear(),
        3 => lines[at] = lines[at].chars().take(random.usize(..40)).collect(),
        _ => lines[at] = with_a_changed_word(&lines[at], &lines[other], random),
    }
}

fn with_a_changed_word(line: &str, donor: &str, random: &mut Rng) -> String {
    let mut words: Vec<_> = line.split_inclusive([' ', ',', '.', '(']).map(String::from).collect();
    if words.is_empty() {
        words.push(String::new());
    }
    let at = random.usize(..words.len());
    let word = &words[at];
    words[at] = match random.usize(..5) {
        0 => random.choice(ODD_WORDS.split(' ').collect::<Vec<_>>()).unwrap().into(),
        1 => word.replace(|c: char| c.is_ascii_digit(), &random.u8(..6).to_string()),
        2 => with_an_odd_number(word, random),
        // A word that starts alike is likely to be of the same kind, such as another register.
        _ => {
            let mut offered = donor.split_inclusive([' ', ',']);
            offered.find(|other| other.chars().next() == word.chars().next()).unwrap_or("").into()
        }
    };
    words.concat()
}

/// The word keeps its sign, such as `!` or `%`, so that the number is read.
fn with_an_odd_number(word: &str, random: &mut Rng) -> String {
    let Some(start) = word.find(|c: char| c.is_ascii_digit()) else { return word.into() };
    let rest = word[start..].trim_start_matches(|c: char| c.is_ascii_digit());
    format!("{}{}{rest}", &word[..start], pick(&ODD_NUMBERS, random))
}

/// Changes one field in about half of the objects that have it. A screen shows only a few of them, so a single change
/// would seldom be seen.
pub fn mutate_json(json: &mut Value, random: &mut Rng) {
    let mut names = BTreeSet::new();
    for_each_field(json, &mut |name, _| names.extend([name.to_string()]));
    let chosen = random.choice(names).unwrap();
    for_each_field(json, &mut |name, value| {
        if name == chosen && random.bool() {
            change_value(value, random);
        }
    });
}

fn for_each_field(json: &mut Value, visit: &mut impl FnMut(&str, &mut Value)) {
    match json {
        Value::Object(fields) => {
            for (name, value) in fields {
                for_each_field(value, visit);
                visit(name, value);
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| for_each_field(item, visit)),
        _ => {}
    }
}

/// It keeps its type, so that the whole can still be read.
fn change_value(value: &mut Value, random: &mut Rng) {
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            let at = random.usize(..fields.len());
            change_value(fields.values_mut().nth(at).unwrap(), random);
        }
        Value::Array(items) if !items.is_empty() => {
            let at = random.usize(..items.len());
            match random.usize(..6) {
                0 => items.push(items[at].clone()),
                1 => drop(items.remove(at)),
                2 => items.clear(),
                _ => change_value(&mut items[at], random),
            }
        }
        Value::String(text) => *text = mutated(text, random),
        Value::Number(number) if random.bool() => *value = (number.as_u64().unwrap() ^ random.u64(1..8)).into(),
        Value::Number(_) => *value = (*pick(&ODD_NUMBERS, random)).into(),
        Value::Bool(truth) => *truth = !*truth,
        Value::Null | Value::Object(_) | Value::Array(_) => {}
    }
}
