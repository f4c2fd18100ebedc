//! The `bedplate` command: arguments and output around [`inspect`](crate::inspect). It is part of the
//! library crate so that one compilation serves both; the C libraries leave it out.

mod arguments;
mod entry;
mod grammar;
mod items;
mod report;
mod stat;
mod whole;

use std::ffi::OsString;
use std::io::Write;

use self::arguments::Arguments;

/// How a command that ran to its end came out. The values are its exit statuses.
#[derive(Clone, Copy)]
enum Outcome {
    Done = 0,
    FoundDamage = 1,
}

const FAILED: u8 = 2;

/// Runs a command line, whose first word is the program's name, and returns its exit status.
pub fn run(words: impl IntoIterator<Item = OsString>) -> u8 {
    let matches = match grammar::grammar().try_get_matches_from(words) {
        Ok(matches) => matches,
        Err(usage) => {
            _ = usage.print();
            return if usage.use_stderr() { FAILED } else { Outcome::Done as u8 };
        }
    };
    let Some((name, matches)) = matches.subcommand() else { return FAILED };
    let command = match name {
        "stat" => stat::stat,
        "ls" => items::list,
        "get" => items::get,
        "put" => items::put,
        "check" => whole::check,
        "backup" => whole::backup,
        "salvage" => whole::salvage,
        "export" => whole::export,
        "import" => whole::import,
        "compact" => whole::compact,
        _ => unreachable!("the grammar has no other command"),
    };
    match command(&Arguments(matches)) {
        Ok(outcome) => outcome as u8,
        Err(error) => {
            _ = writeln!(std::io::stderr(), "bedplate: {error}");
            FAILED
        }
    }
}
