//! An object's name within one replica of a working set.

use std::fmt::{self, Display};

use crate::Result;
use crate::error::error;
use crate::store::{ROOT_SEID, Seid};

/// The index of a Space in a PSpace's working set, above a Seid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Oid(pub u64);

impl Oid {
    /// What every new PSpace reserves for its first object.
    pub const ROOT: Self = Self::new(0, ROOT_SEID);

    /// The OID of a Seid in the Space at `index`.
    #[inline]
    pub const fn new(index: u32, seid: Seid) -> Self {
        Self((index as u64) << 32 | seid as u64)
    }

    /// Where its Space is in the working set.
    #[inline]
    pub const fn index(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// Its Seid, which is the same at every site.
    #[inline]
    pub const fn seid(self) -> Seid {
        self.0 as Seid
    }

    /// A sender's OID as the receiver knows it. `table` has the receiver's index for each of the
    /// sender's. Null stays null.
    pub fn translated(self, table: &[u32]) -> Result<Self> {
        if self.0 == 0 {
            return Ok(self);
        }
        let index = table.get(self.index() as usize).ok_or_else(|| {
            error!(Invalid, "{self} cannot be translated by a table of {} Spaces", table.len())
        })?;
        Ok(Self::new(*index, self.seid()))
    }
}

impl Display for Oid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "OID {}:{}", self.index(), self.seid())
    }
}
