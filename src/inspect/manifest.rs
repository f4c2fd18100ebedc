//! The layout of an export, and the lines of its manifest. See `docs/format/export.md`.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use super::escape::{file_name, from_word, word};
use crate::store::{Lane, Namespace, Space, SpaceListing};

pub const MANIFEST: &str = "manifest";
pub const VERSION: u32 = 1;

pub enum Line {
    Start { version: u32, next_number: u32 },
    Partition { id: u32, name: Vec<u8> },
    Space(SpaceListing),
    Record { lane: Lane, namespace: Namespace, key: Vec<u8>, value: Vec<u8> },
    File { key: Vec<u8> },
    Link { from: Vec<u8>, to: Vec<u8> },
    End,
}

impl Display for Line {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start { version, next_number } => {
                write!(out, "bedplate-export {version} {next_number}")
            }
            Self::Partition { id, name } => write!(out, "partition {id} {}", word(name)),
            Self::Space(SpaceListing { space, name, frontier }) => {
                write!(out, "space {} {} {}", space.id(), word(name), frontier.unwrap_or(0))
            }
            Self::Record { lane, namespace, key, value } => {
                write!(out, "record {} {} {} {}", *lane as u8, namespace.0, word(key), word(value))
            }
            Self::File { key } => write!(out, "file {}", word(key)),
            Self::Link { from, to } => write!(out, "link {} {}", word(from), word(to)),
            Self::End => write!(out, "end"),
        }
    }
}

impl Line {
    pub fn parse(text: &str) -> Option<Self> {
        Some(match text.split_ascii_whitespace().collect::<Vec<_>>()[..] {
            ["bedplate-export", version, next_number, ..] => Self::Start {
                version: version.parse().ok()?,
                next_number: next_number.parse().ok()?,
            },
            ["partition", id, name] => {
                Self::Partition { id: id.parse().ok()?, name: from_word(name)? }
            }
            ["space", id, name, frontier] => Self::Space(SpaceListing {
                space: Space::from_id(id.parse().ok()?).ok()?,
                name: from_word(name)?,
                frontier: Some(frontier.parse().ok()?),
            }),
            ["record", lane, namespace, key, value] => Self::Record {
                lane: *Lane::BOTH.get(lane.parse::<usize>().ok()?)?,
                namespace: Namespace(namespace.parse().ok()?),
                key: from_word(key)?,
                value: from_word(value)?,
            },
            ["file", key] => Self::File { key: from_word(key)? },
            ["link", from, to] => Self::Link { from: from_word(from)?, to: from_word(to)? },
            ["end"] => Self::End,
            _ => return None,
        })
    }
}

/// The directory of one partition in an export.
#[derive(Default)]
pub struct Folder(PathBuf);

impl Folder {
    pub fn new(root: &Path, partition: &[u8]) -> Self {
        Self(root.join("partitions").join(file_name(partition)))
    }

    pub fn spaces(&self) -> PathBuf {
        self.0.join("spaces")
    }

    pub fn files(&self) -> PathBuf {
        self.0.join("files")
    }

    pub fn space(&self, listing: &SpaceListing) -> PathBuf {
        self.spaces().join(match &listing.name[..] {
            [] => format!("@{}", listing.space.id()),
            name => file_name(name),
        })
    }

    pub fn file(&self, key: &[u8]) -> PathBuf {
        self.files().join(file_name(key))
    }
}

/// Describes a failure to do `action` to `path`.
pub fn failed<'a>(action: &'a str, path: &'a Path) -> impl Fn(std::io::Error) -> crate::Error + 'a {
    move |cause| crate::Error::from_io(format_args!("{action} {}", path.display()), &cause)
}
