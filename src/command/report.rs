//! Lines on standard output, and a progress bar on standard error if that is a terminal.

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::inspect::{Damage, Observer};
use crate::{Error, Result};

const BAR: &str = "{msg} [{wide_bar}] {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left";
const COUNTER: &str = "{msg} {spinner} {bytes}, {bytes_per_sec}";
const SPINNER: &str = "{msg} {spinner} {elapsed}";

pub fn cannot_write(cause: io::Error) -> Error {
    Error::from_io("write the output", &cause)
}

/// Standard output, whose failures are errors like any other.
pub struct Lines(BufWriter<Stdout>);

impl Lines {
    pub fn new() -> Self {
        Self(BufWriter::new(io::stdout()))
    }

    pub fn say(&mut self, line: impl Display) -> Result<()> {
        writeln!(self.0, "{line}").map_err(cannot_write)
    }

    pub fn end(mut self) -> Result<()> {
        self.0.flush().map_err(cannot_write)
    }
}

/// Prints one line, at once.
pub fn say(line: impl Display) -> Result<()> {
    let mut lines = Lines::new();
    lines.say(line).and(lines.end())
}

/// "1 file", "2 files".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// It is wiped from the terminal when it is dropped.
pub struct Progress(ProgressBar);

impl Progress {
    fn new(doing: &'static str, template: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the templates are well formed");
        let bar = ProgressBar::new(0).with_style(style.progress_chars("=> ")).with_message(doing);
        Self(bar.with_finish(ProgressFinish::AndClear))
    }

    pub fn bar(doing: &'static str) -> Self {
        Self::new(doing, BAR)
    }

    /// For bytes whose total is not known.
    pub fn counter(doing: &'static str) -> Self {
        Self::new(doing, COUNTER)
    }

    /// For work that cannot be measured.
    pub fn spinner(doing: &'static str) -> Self {
        let progress = Self::new(doing, SPINNER);
        progress.0.enable_steady_tick(Duration::from_millis(100));
        progress
    }
}

impl Observer for Progress {
    fn progress(&mut self, done_bytes: u64, total_bytes: u64) -> bool {
        self.0.set_length(total_bytes);
        self.0.set_position(done_bytes);
        true
    }

    fn damage(&mut self, damage: &Damage<'_>) {
        // The line of totals, which follows, reports an output that has failed.
        _ = self.0.suspend(|| say(format_args!("damaged: {damage}")));
    }
}
