//! Colour and folding in text output. Whoever prints it takes the colour out again, unless it goes to a terminal.

use anstyle::{AnsiColor, Style};
use textwrap::WordSplitter;

use crate::model::Form;
use crate::text::printable;

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GUTTER: Style = AnsiColor::Blue.on_default().bold();
pub const REMEDY: Style = AnsiColor::Green.on_default().bold();

pub fn style_of(form: Form) -> Style {
    match form {
        Form::Branch => AnsiColor::Yellow.on_default().bold(),
        Form::Select => AnsiColor::Green.on_default().bold(),
        Form::Unknown => AnsiColor::Magenta.on_default().bold(),
        Form::None => STRONG,
    }
}

/// Any text may be given: its own control characters become visible marks.
pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", printable(text))
}

/// `text` after `lead`, folded at its spaces to fit `columns`, with each further line under the start of the first.
pub fn hang(lead: &str, text: &str, columns: usize) -> String {
    let indentation = " ".repeat(textwrap::core::display_width(lead));
    let options = textwrap::Options::new(columns).break_words(false).word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(text, options.initial_indent(lead).subsequent_indent(&indentation))
}
