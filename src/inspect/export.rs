//! Writing a store out as plain files.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use super::content::Content;
use super::manifest::{Folder, Line, MANIFEST, VERSION, failed};
use super::observer::{Observer, Tally, Totals};
use super::walk::{Manner, Receiver, Walk, stored_bytes};
use crate::Result;
use crate::error::ensure;
use crate::files::Files;
use crate::store::{Name, Seid, Space, SpaceListing, Store};

/// Writes each object and file, as of one commit, to a plain file under `root`, which must be empty
/// or missing. All is durable when it returns.
pub fn export(
    store: &Store,
    files: &Files,
    root: &Path,
    observer: &mut dyn Observer,
) -> Result<Totals> {
    let mut tally = Tally::new(observer, stored_bytes(store, files));
    let snapshot = store.snapshot()?;
    if !root.exists() {
        fs::create_dir(root).map_err(failed("create", root))?;
    }
    // An empty file system has this one name.
    let mut entries = fs::read_dir(root).map_err(failed("list", root))?;
    let is_empty = entries.all(|entry| entry.is_ok_and(|it| it.file_name() == "lost+found"));
    ensure!(is_empty, Exists, "{} is not empty", root.display());

    let manifest = root.join(MANIFEST);
    let lines = BufWriter::new(File::create_new(&manifest).map_err(failed("create", &manifest))?);
    let (folder, space) = Default::default();
    let mut export = Export { root, manifest, lines, folder, space };
    export.say(Line::Start { version: VERSION, next_number: snapshot.next_number })?;
    Walk { files, receiver: &mut export, tally: &mut tally, manner: Manner::Strict }
        .run(snapshot)?;
    // The last line vouches for all the rest, so it must not reach the disk before that does.
    export.sync()?;
    export.say(Line::End)?;
    export.sync()?;
    Ok(tally.finish())
}

struct Export<'a> {
    root: &'a Path,
    manifest: PathBuf,
    lines: BufWriter<File>,
    folder: Folder,
    space: PathBuf,
}

impl Export<'_> {
    fn say(&mut self, line: Line) -> Result<()> {
        writeln!(self.lines, "{line}").map_err(failed("write", &self.manifest))
    }

    fn sync(&mut self) -> Result<()> {
        let synced =
            self.lines.flush().and_then(|()| Ok(rustix::fs::syncfs(self.lines.get_ref())?));
        synced.map_err(failed("sync", self.root))
    }
}

fn write(path: &Path, content: &mut Content<'_, '_>) -> Result<()> {
    let mut file = File::create_new(path).map_err(failed("create", path))?;
    let poured = content.pour(|bytes| file.write_all(bytes).map_err(failed("write", path)));
    poured.inspect_err(|_| _ = fs::remove_file(path))
}

impl Receiver for Export<'_> {
    fn partition(&mut self, id: u32, name: &[u8]) -> Result<()> {
        if id == 0 {
            return Ok(());
        }
        self.folder = Folder::new(self.root, name);
        for path in [self.folder.spaces(), self.folder.files()] {
            fs::create_dir_all(&path).map_err(failed("create", &path))?;
        }
        self.say(Line::Partition { id, name: name.into() })
    }

    fn space(&mut self, listing: &SpaceListing) -> Result<()> {
        self.space = self.folder.space(listing);
        fs::create_dir(&self.space).map_err(failed("create", &self.space))?;
        self.say(Line::Space(listing.clone()))
    }

    fn object(&mut self, _: Space, seid: Seid, content: &mut Content<'_, '_>) -> Result<()> {
        write(&self.space.join(seid.to_string()), content)
    }

    fn name(&mut self, Name { lane, namespace, key, value }: Name<'_>) -> Result<()> {
        self.say(Line::Record { lane, namespace, key: key.into(), value: value.into() })
    }

    fn file(&mut self, key: &[u8], content: &mut Content<'_, '_>) -> Result<()> {
        write(&self.folder.file(key), content)?;
        self.say(Line::File { key: key.into() })
    }

    fn link(&mut self, from: &[u8], to: &[u8]) -> Result<()> {
        let path = self.folder.file(to);
        fs::copy(self.folder.file(from), &path).map_err(failed("write", &path))?;
        self.say(Line::Link { from: from.into(), to: to.into() })
    }
}
