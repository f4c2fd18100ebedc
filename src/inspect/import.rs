//! Making a store from an export.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::FileExt;
use std::path::Path;

use super::content::Content;
use super::copy::Location;
use super::manifest::{Folder, Line, MANIFEST, VERSION, failed};
use super::observer::{Observer, Tally, Totals};
use super::restore::Restore;
use super::walk::Receiver;
use crate::Result;
use crate::error::{ensure, error};
use crate::store::{FULL_FRONTIER, Name, Seid};

/// Makes a new store at `target` from what [`export`](super::export()) wrote under `root`.
pub fn import(root: &Path, target: &Location, observer: &mut dyn Observer) -> Result<Totals> {
    // A first pass finds what is wrong with the export before a store is made for it.
    let (mut next_number, mut is_finished, mut expected_bytes) = (None, false, 0);
    let mut measure = |path: &Path| plain_size(path).map(|size| expected_bytes += size);
    for_each_line(root, |line, folder| {
        is_finished = matches!(line, Line::End);
        match line {
            Line::Start { version, next_number: number } => {
                ensure!(
                    version == VERSION,
                    Invalid,
                    "the export is in format {version}, from a newer Bedplate: this one reads format {VERSION}"
                );
                next_number = Some(number);
            }
            Line::Space(listing) => {
                let space = folder.space(&listing);
                refuse_links(root, &space)?;
                for_each_object(&space, |_, path| measure(path))?;
            }
            Line::File { key } => {
                refuse_links(root, &folder.files())?;
                measure(&folder.file(&key))?;
            }
            _ => {}
        }
        Ok(())
    })?;
    let next_number = next_number.filter(|_| is_finished);
    let next_number = next_number
        .ok_or_else(|| error!(Corrupt, "the export in {} is unfinished", root.display()))?;

    let mut tally = Tally::new(observer, expected_bytes);
    let mut restore = Restore::begin(target, next_number)?;
    for_each_line(root, |line, folder| match line {
        Line::Start { .. } | Line::End => Ok(()),
        Line::Partition { id, name } => restore.partition(id, &name),
        Line::Space(listing) => {
            restore.space(&listing)?;
            for_each_object(&folder.space(&listing), |seid, path| {
                tally.totals.objects += 1;
                read(path, &mut tally, |content| restore.object(listing.space, seid, content))
            })
        }
        Line::Record { lane, namespace, key, value } => {
            restore.name(Name { lane, namespace, key: &key, value: &value })
        }
        Line::File { key } => {
            tally.totals.files += 1;
            read(&folder.file(&key), &mut tally, |content| restore.file(&key, content))
        }
        Line::Link { from, to } => {
            tally.totals.files += 1;
            restore.link(&from, &to)
        }
    })?;
    restore.finish()?;
    Ok(tally.finish())
}

fn for_each_line(root: &Path, mut visit: impl FnMut(Line, &Folder) -> Result<()>) -> Result<()> {
    let path = root.join(MANIFEST);
    let lines = BufReader::new(File::open(&path).map_err(failed("open", &path))?).lines();
    let mut folder = Folder::new(root, b"");
    for (text, number) in lines.zip(1_u64..) {
        let line = Line::parse(&text.map_err(failed("read", &path))?);
        let visited = line.ok_or_else(|| error!(Invalid, "it is malformed")).and_then(|line| {
            if let Line::Partition { name, .. } = &line {
                folder = Folder::new(root, name);
            }
            visit(line, &folder)
        });
        visited
            .map_err(|it| it.caused(it.kind(), format!("line {number} of {}", path.display())))?;
    }
    Ok(())
}

/// Visits the files of a Space's directory, in the order of their Seids.
fn for_each_object(space: &Path, mut visit: impl FnMut(Seid, &Path) -> Result<()>) -> Result<()> {
    let mut seids = Vec::new();
    for entry in fs::read_dir(space).map_err(failed("list", space))? {
        let name = entry.map_err(failed("list", space))?.file_name();
        let seid = name.to_str().and_then(|name| name.parse::<Seid>().ok());
        let seid =
            seid.filter(|seid| (1..FULL_FRONTIER).contains(seid) && name == *seid.to_string());
        let stray = || error!(Invalid, "{} is not named by a Seid", space.join(&name).display());
        seids.push(seid.ok_or_else(stray)?);
    }
    seids.sort_unstable();
    seids.into_iter().try_for_each(|seid| visit(seid, &space.join(seid.to_string())))
}

/// A symbolic link could bring in what is outside the export.
fn refuse_links(root: &Path, directory: &Path) -> Result<()> {
    let link = directory.ancestors().take_while(|it| *it != root).find(|it| it.is_symlink());
    link.map_or(Ok(()), |link| Err(error!(Invalid, "{} is a symbolic link", link.display())))
}

/// A symbolic link is no plain file.
fn plain_size(path: &Path) -> Result<u64> {
    let metadata = fs::symlink_metadata(path).map_err(failed("open", path))?;
    ensure!(metadata.is_file(), Invalid, "{} is not a plain file", path.display());
    Ok(metadata.len())
}

fn read(
    path: &Path,
    tally: &mut Tally<'_>,
    receive: impl FnOnce(&mut Content<'_, '_>) -> Result<()>,
) -> Result<()> {
    let (len, file) = (plain_size(path)?, File::open(path).map_err(failed("open", path))?);
    tally.totals.bytes += len;
    let mut read =
        |offset, into: &mut [u8]| file.read_exact_at(into, offset).map_err(failed("read", path));
    receive(&mut Content::new(len, &mut read, tally))
}
