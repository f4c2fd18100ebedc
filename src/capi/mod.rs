//! The C boundary: handles, argument checks and status codes. No storage logic.
//!
//! After any change here, `cargo header` rewrites `include/bedplate.h`. It only parses this folder,
//! so the crate need not compile. Doc comments become the C manual. Every call that returns a status
//! is marked `warn_unused_result`, and a struct `bpl_x` whose first field is `size` gets `BPL_X_INIT`.
//!
//! Invariants:
//! 1. No panic crosses the ABI: all that can panic runs inside a wrapper from [`boundary`].
//! 2. Pointers arrive as `Option<&T>`, `Option<&mut T>` or `Option<Box<T>>` where that is their
//!    contract, and outputs as `Option<&mut MaybeUninit<T>>`. The rest go through [`arguments`]
//!    and [`options`].
//! 3. A handle is a struct without `repr(C)`, declared in this folder, so that C sees it as opaque.
//!
//! ```text
//! #[unsafe(no_mangle)]
//! pub extern "C" fn bpl_view_next_seid(
//!     view: Option<&mut bpl_view>, space: bpl_space, out: Option<&mut MaybeUninit<bpl_seid>>,
//! ) -> bpl_status {
//!     call_into(out, || using_view(view, |view| view.next_seid(space.checked()?)))
//! }
//! ```
#![allow(unsafe_code, non_camel_case_types)]
#![allow(
    clippy::missing_safety_doc,
    reason = "the header states each call's contract in C's terms"
)]

// The header has the calls in this order.
pub mod arguments;

pub mod boundary;

pub mod files;

pub mod flags;

mod last_error;

pub mod options;

pub mod pool;

pub mod pool_memory;

pub mod pspace;

pub mod queue;

pub mod status;

pub mod version;

pub mod store;

pub mod sut;

pub mod sut_table;

pub mod inspect;
