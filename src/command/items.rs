//! The commands on single things: `ls`, `get` and `put`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use super::Outcome;
use super::arguments::Arguments;
use super::report::{Lines, Progress, cannot_write, say};
use super::stat::space_label;
use crate::drives::Access;
use crate::error::{ensure, error};
use crate::files::{FileOptions, Files, check_key_bytes};
use crate::inspect::{Observer, PartitionSummary, shown};
use crate::store::{Durability, MAX_OBJECT_BYTES, Partition, Seid, Space, Store, View, check_name};
use crate::{Error, Result};

const PIECE_BYTES: usize = 1 << 20;

fn find_space(arguments: &Arguments<'_>, view: &mut View) -> Result<Option<Space>> {
    if let Some(name) = arguments.bytes("space") {
        let missing = || error!(NotFound, "there is no Space named {}", shown(&name));
        return view.find_space(&name)?.ok_or_else(missing).map(Some);
    }
    let space = arguments.get("space-id").map(Space::from_id).transpose()?;
    space.map(|space| view.next_seid(space).map(|_| space)).transpose()
}

pub fn list(arguments: &Arguments<'_>) -> Result<Outcome> {
    let (store, files) = arguments.store()?.open(Access::ReadOnly)?;
    let (mut lines, mut said) = (Lines::new(), Ok(()));
    let mut goes_on = |outcome| {
        said = outcome;
        said.is_ok()
    };
    if let Some(name) = arguments.bytes("partition") {
        let partition = store.partition(&name, false)?;
        let (mut view, prefix) = (partition.view()?, arguments.bytes("prefix"));
        if let Some(space) = find_space(arguments, &mut view)? {
            view.scan_sizes(space, |seid, size| lines.say(format_args!("{seid}\t{}", size?)))?;
        } else {
            if prefix.is_none() {
                list_spaces(&store, &files, &partition, &mut lines)?;
            }
            files.list(&mut view, &prefix.unwrap_or_default(), b"", |key, info| {
                goes_on(lines.say(format_args!("file\t{}\t{}", info.size, shown(key))))
            })?;
        }
    } else {
        store.partitions(b"", |name| goes_on(lines.say(shown(name))))?;
    }
    said.and(lines.end()).map(|()| Outcome::Done)
}

fn list_spaces(store: &Store, files: &Files, of: &Partition, lines: &mut Lines) -> Result<()> {
    for mut snapshot in store.snapshot()?.partitions.into_iter().filter(|it| it.id == of.id()) {
        for space in PartitionSummary::of(&mut snapshot, files)?.spaces {
            lines.say(format_args!("space\t{}\t{}", space.bytes, space_label(&space)))?;
        }
    }
    Ok(())
}

pub fn get(arguments: &Arguments<'_>) -> Result<Outcome> {
    let (store, files) = arguments.store()?.open(Access::ReadOnly)?;
    let partition = store.partition(&arguments.bytes("partition").unwrap_or_default(), false)?;
    let mut view = partition.view()?;
    let Some(space) = find_space(arguments, &mut view)? else {
        let file = files.open_file(&mut view, &arguments.bytes("file").unwrap_or_default())?;
        return write_out(arguments, file.info().size, |at, into| file.read(at, into).map(drop));
    };
    let seid: Seid = arguments.get("seid").unwrap_or_default();
    let size = view.size(space, seid)?;
    let size = size.ok_or_else(|| error!(NotFound, "there is no object at Seid {seid}"))?;
    write_out(arguments, size as u64, |at, into| {
        view.read(space, seid, at as usize, into).map(drop)
    })
}

fn write_out(
    arguments: &Arguments<'_>,
    size: u64,
    mut read: impl FnMut(u64, &mut [u8]) -> Result<()>,
) -> Result<Outcome> {
    let start = arguments.get("offset").unwrap_or(0).min(size);
    let len = arguments.get("length").unwrap_or(size).min(size - start);
    // A bar would be drawn over bytes that go to the same terminal.
    let (mut output, mut observer): (Box<dyn Write>, Box<dyn Observer>) =
        match arguments.get::<PathBuf>("output") {
            None => (Box::new(io::stdout()), Box::new(())),
            Some(path) => {
                let failed = |cause| Error::from_io(format!("create {}", path.display()), &cause);
                (Box::new(File::create(&path).map_err(failed)?), Box::new(Progress::bar("reading")))
            }
        };
    let mut buffer = vec![0; PIECE_BYTES];
    for done in (0..len).step_by(PIECE_BYTES) {
        observer.progress(done, len);
        buffer.truncate((len - done) as usize);
        read(start + done, &mut buffer)?;
        output.write_all(&buffer).map_err(cannot_write)?;
    }
    output.flush().map_err(cannot_write).map(|()| Outcome::Done)
}

fn cannot_read(cause: io::Error) -> Error {
    Error::from_io("read the input", &cause)
}

pub fn put(arguments: &Arguments<'_>) -> Result<Outcome> {
    let input: Box<dyn Read> = match arguments.get::<PathBuf>("input") {
        None => Box::new(io::stdin()),
        Some(path) => Box::new(
            File::open(&path)
                .map_err(|it| Error::from_io(format!("open {}", path.display()), &it))?,
        ),
    };
    let key = arguments.bytes("file");
    key.iter().try_for_each(|key| check_key_bytes(key.len()))?;
    let name = arguments.bytes("partition").unwrap_or_default();
    check_name("partition", &name)?;
    arguments.bytes("space").iter().try_for_each(|name| check_name("Space", name))?;
    let (store, files) = arguments.open_to_write()?;
    let stored = store.partition(&name, arguments.flag("create")).and_then(|partition| match key {
        Some(key) => put_file(&files, &partition, &key, input),
        None => put_object(arguments, &partition, input),
    });
    stored.and(files.close()).and(store.close()).map(|()| Outcome::Done)
}

fn put_file(files: &Files, partition: &Partition, key: &[u8], mut input: impl Read) -> Result<()> {
    let mut writer = files.create(partition, key, FileOptions::default())?;
    let (mut buffer, mut progress) =
        (Vec::with_capacity(PIECE_BYTES), Progress::counter("writing"));
    while input.by_ref().take(PIECE_BYTES as u64).read_to_end(&mut buffer).map_err(cannot_read)? > 0
    {
        writer.append(&buffer)?;
        buffer.clear();
        progress.progress(writer.size(), writer.size());
    }
    files.publish_now(writer).map(drop)
}

fn put_object(arguments: &Arguments<'_>, partition: &Partition, input: impl Read) -> Result<()> {
    let mut bytes = Vec::new();
    input.take(MAX_OBJECT_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(cannot_read)?;
    ensure!(bytes.len() <= MAX_OBJECT_BYTES, Limit, "an object is 1 GiB at most: use --file");
    let mut txn = partition.begin(None)?;
    let name = arguments.bytes("space").unwrap_or_default();
    let space = txn.open_space(&name, arguments.flag("create"))?;
    let given = arguments.get::<Seid>("seid");
    let seid = given.map_or_else(|| txn.allocate(space, 1), Ok)?;
    txn.reserve_before(space, seid.saturating_add(1))?;
    txn.put(space, seid, &bytes)?;
    txn.commit(Durability::Durable)?;
    if given.is_none() { say(seid) } else { Ok(()) }
}
