//! Imports an export whose manifest has been edited. Any error will do, but a store that is made
//! must open and pass its check.
#![no_main]

use std::path::PathBuf;
use std::sync::LazyLock;

use bedplate::drives::Access;
use bedplate::inspect;
use bedplate::io::SimulatedDisk;
use bedplate_fuzz::db::{Db, location};

/// The export's directory, and the words of each line of its manifest.
static EXPORT: LazyLock<(PathBuf, Vec<Vec<Vec<u8>>>)> = LazyLock::new(|| {
    let scratch = PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/target"));
    let root = scratch.join(format!("export-{}", std::process::id()));
    std::fs::create_dir_all(&root).unwrap();
    let db = Db::open(&SimulatedDisk::new(1), Access::Create).unwrap();
    db.write().unwrap();
    inspect::export(&db.store, &db.files, &root, &mut ()).unwrap();
    let manifest = std::fs::read_to_string(root.join("manifest")).unwrap();
    let words = |line: &str| line.split(' ').map(Vec::from).collect();
    (root, manifest.lines().map(words).collect())
});

/// Each four bytes of `edits` move, copy or drop a line, or change one of its words.
fn edited(mut lines: Vec<Vec<Vec<u8>>>, edits: &[u8]) -> Vec<u8> {
    for edit in edits.as_chunks::<4>().0.iter().take(8) {
        let [line, word, kind, value] = edit.map(usize::from);
        let (line, other) = (line % lines.len(), value % lines.len());
        let borrowed = lines[other][kind / 8 % lines[other].len()].clone();
        let word = word % lines[line].len();
        let at = kind / 8 * 4 % lines[line][word].len();
        match kind % 8 {
            0 => lines.swap(line, other),
            1 => lines.insert(line, lines[other].clone()),
            2 if lines.len() > 1 => drop(lines.remove(line)),
            3 => lines[line][word] = borrowed,
            4 => lines[line][word] = value.to_string().into(),
            5 => {
                let near_a_power = ((1_u64 << (value % 33)) + kind as u64 / 8 % 4).wrapping_sub(2);
                lines[line][word] = near_a_power.to_string().into();
            }
            6 => {
                lines[line][word] =
                    lines[line][word].iter().copied().cycle().take(1 + value * 32).collect()
            }
            _ => lines[line][word][at] = value as u8,
        }
    }
    Vec::from_iter(lines.iter().map(|words| words.join(&b' '))).join(&b'\n')
}

libfuzzer_sys::fuzz_target!(|edits: &[u8]| {
    let ((root, lines), disk) = (&*EXPORT, SimulatedDisk::new(2));
    std::fs::write(root.join("manifest"), edited(lines.clone(), edits)).unwrap();
    if inspect::import(root, &location(&disk), &mut ()).is_ok() {
        let db = Db::open(&disk, Access::ReadWrite).unwrap();
        assert_eq!(inspect::check(&db.store, &db.files, &mut ()).unwrap().damaged, 0);
        let _ = (db.read_objects(), db.read_file(b"large"), db.write());
        let _ = db.close();
    }
});
