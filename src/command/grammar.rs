//! The commands, their options and their help.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgGroup, Command, value_parser};

use crate::store::FULL_FRONTIER;

const FOOTNOTE: &str = "\
Examples:
  bedplate stat /mnt/a/db /mnt/b/db
  bedplate check /mnt/a/db /mnt/b/db
  bedplate backup /mnt/a/db /mnt/b/db --to /backups/monday

A store is named by all its directories, in any order. `bedplate help COMMAND` has more examples.
The exit status is 0 for success, 1 if check or salvage found damage, and 2 for any other failure.";

pub fn grammar() -> Command {
    Command::new("bedplate")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Looks inside a Bedplate store, and gets its data out")
        .after_help(FOOTNOTE)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(item_commands())
        .subcommands(whole_commands())
}

fn item_commands() -> [Command; 4] {
    let partition = || name("partition", "NAME", "The partition").short('p');
    let space = || name("space", "NAME", "A Space, by name").short('s');
    let space_id = || {
        option("space-id", "ID", "A Space, by id: PSpaces' have no names")
            .value_parser(value_parser!(u32))
    };
    let seids = || value_parser!(u32).range(1..i64::from(FULL_FRONTIER));
    let seid = |help| option("seid", "SEID", help).value_parser(seids()).conflicts_with("file");
    let file = || name("file", "KEY", "A file, by key").short('f');
    let one_of = |ids: &[&'static str]| ArgGroup::new("item").args(ids);
    [
        command(
            "stat",
            "Shows what a store holds, and how full its segments are",
            &["db", "db --json"],
        )
        .arg(flag("json", "Print JSON")),
        command(
            "ls",
            "Lists partitions, a partition's Spaces and files, or a Space's objects",
            &["db", "db -p main", "db -p main --prefix logs/", "db -p main -s pages"],
        )
        .args([partition(), space(), space_id()])
        .arg(name("prefix", "TEXT", "Only the files whose keys start with this"))
        .group(one_of(&["space", "space-id", "prefix"]).requires("partition")),
        command(
            "get -p <NAME> <-f <KEY> | -s <NAME> --seid <SEID>>",
            "Writes out one object or file",
            &[
                "db -p main -s pages --seid 7 | xxd",
                "db -p main -f film --offset 1G --length 4K -o part",
            ],
        )
        .args([partition().required(true), file(), seid("The object")])
        .args([space().requires("seid"), space_id().requires("seid")])
        .group(one_of(&["space", "space-id", "file"]).required(true))
        .args([size("offset", "Start here"), size("length", "Write at most this much")])
        .arg(path("output", "FILE", "Write here, not to standard output").short('o')),
        command(
            "put -p <NAME> <-f <KEY> | -s <NAME>>",
            "Stores one object or file, durably",
            &[
                "db --create -p main -f logs/today -i today.log",
                "db -p main -s pages --seid 7 <page",
            ],
        )
        .args([partition().required(true), file(), space()])
        .arg(seid("The object to write. Without it, a new Seid is allocated and printed"))
        .group(one_of(&["space", "file"]).required(true))
        .arg(path("input", "FILE", "Read this, not standard input").short('i'))
        .args([
            flag("create", "Make the store, partition and Space if they are missing"),
            capacity(),
        ]),
    ]
}

fn whole_commands() -> [Command; 6] {
    [
        command(
            "check",
            "Verifies everything, and names what is damaged",
            &["/mnt/a/db /mnt/b/db"],
        ),
        command(
            "backup --to <DIR>...",
            "Copies a store to new drives, any number of them",
            &["db --to /backups/monday", "db --to /mnt/a/db /mnt/b/db /mnt/c/db"],
        )
        .args(target()),
        command(
            "salvage --to <DIR>...",
            "Copies what is sound in a damaged store to a new one, and lists what is not",
            &["db --to rescued >lost.txt"],
        )
        .args(target()),
        command("export --to <DIR>", "Writes a store out as plain files", &["db --to plain"])
            .arg(path("to", "DIR", "A directory that is empty or missing").required(true)),
        command(
            "import --from <DIR>",
            "Makes a new store from an export",
            &["/mnt/a/db /mnt/b/db --from plain"],
        )
        .arg(path("from", "DIR", "The export").required(true))
        .args([capacity(), segment()]),
        command("compact", "Gives a store's unused space back to the file system", &["db"])
            .arg(capacity()),
    ]
}

/// `synopsis` is the command's name, and then the options that it requires.
fn command(synopsis: &'static str, about: &'static str, examples: &[&str]) -> Command {
    let (name, required) = synopsis.split_at(synopsis.find(' ').unwrap_or(synopsis.len()));
    let examples: String = examples.iter().map(|it| format!("\n  bedplate {name} {it}")).collect();
    let dirs = Arg::new("dirs").value_name("DIR").num_args(1..).required(true);
    // The store comes first: after an option that takes directories, it would be read as more of them.
    let usage = format!("bedplate {name} <DIR>...{required} [OPTIONS]");
    Command::new(name)
        .override_usage(usage)
        .about(about)
        .after_help(format!("Examples:{examples}"))
        .arg(
            dirs.value_parser(value_parser!(PathBuf)).help("The store: a directory for each drive"),
        )
        .arg(paths("cold", "The directories of its cold tier").display_order(100))
        .arg(size("memory", "The memory ceiling of each store [default: 256M]").display_order(100))
}

fn target() -> [Arg; 4] {
    [
        paths("to", "The new store: a directory for each drive").required(true),
        paths("to-cold", "The directories of its cold tier").requires("to-capacity"),
        size("to-capacity", "The ceiling on its hot tier"),
        segment(),
    ]
}

fn capacity() -> Arg {
    size("capacity", "The ceiling on the hot tier. Needed with --cold")
}

fn segment() -> Arg {
    size("segment", "The segment size of the new store [default: 1M, or less for a small hot tier]")
}

fn option(id: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(id).long(id).value_name(value).help(help)
}

fn flag(id: &'static str, help: &'static str) -> Arg {
    Arg::new(id).long(id).help(help).action(ArgAction::SetTrue)
}

fn name(id: &'static str, value: &'static str, help: &'static str) -> Arg {
    option(id, value, help).value_parser(value_parser!(OsString)).allow_hyphen_values(true)
}

fn path(id: &'static str, value: &'static str, help: &'static str) -> Arg {
    option(id, value, help).value_parser(value_parser!(PathBuf))
}

fn paths(id: &'static str, help: &'static str) -> Arg {
    path(id, "DIR", help).num_args(1..).action(ArgAction::Append)
}

fn size(id: &'static str, help: &'static str) -> Arg {
    option(id, "SIZE", help).value_parser(parse_size)
}

/// `1G`, `1GB` and `1GiB` are all 2 to the 30th.
fn parse_size(text: &str) -> Result<u64, &'static str> {
    const HINT: &str =
        "a size is a whole number, then nothing or one of K, M, G and T: 4096, 64K, 1GiB";
    let (digits, unit) =
        text.split_at(text.find(|it: char| !it.is_ascii_digit()).unwrap_or(text.len()));
    let shift = match &*unit.trim().to_ascii_lowercase() {
        "" | "b" => 0,
        "k" | "kb" | "kib" => 10,
        "m" | "mb" | "mib" => 20,
        "g" | "gb" | "gib" => 30,
        "t" | "tb" | "tib" => 40,
        _ => return Err(HINT),
    };
    digits.parse::<u64>().map_err(|_| HINT)?.checked_mul(1 << shift).ok_or("it is too large")
}
