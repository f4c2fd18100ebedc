//! The wrappers that every exported call runs in. On success each costs a branch or two.

use std::any::Any;
use std::mem::MaybeUninit;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use super::last_error;
use super::status::{BPL_OK, bpl_status};
use crate::error::error;
use crate::{Error, Result};

/// Something that C holds by pointer.
pub trait Handle {
    /// What messages call it: "the view".
    fn name() -> &'static str;

    /// A call on this handle panicked: stop whatever it may have left half changed.
    fn poison(&self, _cause: &Error) {}
}

/// Runs a call that returns only a status.
#[inline(always)]
pub fn call(body: impl FnOnce() -> Result<()>) -> bpl_status {
    silence_panics();
    match poisoning(|_| (), body) {
        Ok(()) => BPL_OK,
        Err(error) => report(error),
    }
}

/// Runs a call with one output, which must not be NULL, and is zeroed on failure.
#[inline(always)]
pub fn call_into<T: Default>(
    out: Option<&mut MaybeUninit<T>>,
    body: impl FnOnce() -> Result<T>,
) -> bpl_status {
    match out {
        None => report(null("the output pointer")),
        out => call_into_optional(out, body),
    }
}

/// As [`call_into`], for an output that the caller may decline with NULL.
#[inline(always)]
pub fn call_into_optional<T: Default>(
    out: Option<&mut MaybeUninit<T>>,
    body: impl FnOnce() -> Result<T>,
) -> bpl_status {
    silence_panics();
    let (value, status) = match poisoning(|_| (), body) {
        Ok(value) => (value, BPL_OK),
        Err(error) => (T::default(), report(error)),
    };
    if let Some(out) = out {
        out.write(value);
    }
    status
}

/// Runs a call whose output is a new handle. It comes back to its last call as `Option<Box<T>>`.
#[inline(always)]
pub fn call_into_handle<T>(
    out: Option<&mut MaybeUninit<*mut T>>,
    body: impl FnOnce() -> Result<T>,
) -> bpl_status {
    call_into(out, || Ok(Box::into_raw(Box::new(body()?))))
}

/// Runs a call that has no status: a failure sets the last error and returns zero, NULL or nothing.
#[inline(always)]
pub fn call_or_zero<T: Default>(body: impl FnOnce() -> Result<T>) -> T {
    poisoning(|_| (), body).unwrap_or_else(|error| {
        report(error);
        T::default()
    })
}

/// Inside a wrapper: refuses a NULL `handle`, and poisons it if `body` panics.
#[inline(always)]
pub fn using<H: Handle, T>(handle: Option<&H>, body: impl FnOnce(&H) -> Result<T>) -> Result<T> {
    let handle = required(handle, H::name())?;
    poisoning(|cause| handle.poison(cause), || body(handle))
}

/// As [`using`], for a handle that serves one thread at a time.
#[inline(always)]
pub fn using_mut<H: Handle, T>(
    handle: Option<&mut H>,
    body: impl FnOnce(&mut H) -> Result<T>,
) -> Result<T> {
    let handle = required(handle, H::name())?;
    panic::catch_unwind(AssertUnwindSafe(|| body(handle)))
        .unwrap_or_else(|payload| Err(caught(payload, |cause| handle.poison(cause))))
}

/// Turns a panic in `body` into an error, which `poison` sees first. For calls that consume a handle.
#[inline(always)]
pub fn poisoning<T>(poison: impl FnOnce(&Error), body: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(body))
        .unwrap_or_else(|payload| Err(caught(payload, poison)))
}

/// Refuses NULL, in a message that calls the argument `name`: "the key".
#[inline(always)]
pub fn required<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| null(name))
}

#[cold]
#[inline(never)]
pub(super) fn null(name: &str) -> Error {
    error!(Invalid, "{name} is NULL")
}

#[cold]
#[inline(never)]
fn report(error: Error) -> bpl_status {
    last_error::set(&error.to_string());
    error.kind() as bpl_status
}

#[cold]
#[inline(never)]
fn caught(payload: Box<dyn Any + Send>, poison: impl FnOnce(&Error)) -> Error {
    let message = (payload.downcast_ref::<&str>().copied())
        .or_else(|| payload.downcast_ref::<String>().map(String::as_str))
        .unwrap_or("no message");
    let noted = last_error::text();
    let place = if noted.starts_with(PANIC_PLACE) { noted.as_str() } else { "" };
    let error = error!(Failed, "a fault in Bedplate{place}: {message}");
    poison(&error);
    error
}

/// How the note starts that the hook leaves for [`caught`].
const PANIC_PLACE: &str = " at ";

/// Replaces the panic hook that prints with one that notes where the panic was.
///
/// Both C libraries carry a private copy of Rust's runtime, so no other code shares this hook. A Rust
/// program that depends on the crate keeps its own, as it has no reason to call the C interface.
#[inline(always)]
fn silence_panics() {
    static SILENCED: Once = Once::new();
    if cfg!(not(test)) {
        SILENCED.call_once(|| {
            panic::set_hook(Box::new(|panic| {
                if let Some(place) = panic.location() {
                    last_error::set(&format!("{PANIC_PLACE}{place}"));
                }
            }));
        });
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::super::status::{BPL_BUSY, BPL_FAILED, BPL_INVALID};
    use super::*;

    #[derive(Default)]
    struct Probe {
        poisoned: Cell<bool>,
    }

    impl Handle for Probe {
        fn name() -> &'static str {
            "the probe"
        }

        fn poison(&self, _cause: &Error) {
            self.poisoned.set(true);
        }
    }

    #[test]
    fn a_panic_poisons_its_handle_and_an_error_does_not() {
        let mut probe = Probe::default();
        assert_eq!(call(|| using(Some(&probe), |_| Err(error!(Busy, "held")))), BPL_BUSY);
        assert!(!probe.poisoned.get());
        assert_eq!(call(|| using(Some(&probe), |_| panic!("torn {}", 7))), BPL_FAILED);
        assert_eq!(last_error::text(), "a fault in Bedplate: torn 7");
        assert!(probe.poisoned.take());
        assert_eq!(call(|| using_mut(Some(&mut probe), |_| panic!("torn"))), BPL_FAILED);
        assert!(probe.poisoned.get());
    }

    #[test]
    fn null_is_named_and_the_body_does_not_run() {
        assert_eq!(call(|| using(None::<&Probe>, |_| unreachable!())), BPL_INVALID);
        assert_eq!(last_error::text(), "the probe is NULL");
        assert_eq!(call_into::<u32>(None, || unreachable!()), BPL_INVALID);
        assert_eq!(call_into_optional(None, || Ok(1)), BPL_OK);
    }

    #[test]
    fn a_failure_zeroes_the_output() {
        let mut out = MaybeUninit::new(9_u64);
        assert_eq!(call_into(Some(&mut out), || Err(error!(Busy, "held"))), BPL_BUSY);
        // SAFETY: it was made with a value.
        assert_eq!(unsafe { out.assume_init() }, 0);
        assert_eq!(call_or_zero::<u64>(|| panic!("torn")), 0);
    }

    #[test]
    fn a_message_is_whole_and_stays_with_its_thread() {
        call(|| Err(error!(Invalid, "a\0b")));
        assert_eq!(std::thread::spawn(last_error::text).join().unwrap(), "");
        assert_eq!(call(|| Ok(())), BPL_OK);
        assert_eq!(last_error::text(), "a\\0b");
    }
}
