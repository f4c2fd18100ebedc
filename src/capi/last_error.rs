//! Each thread's last error message.
//!
//! It hangs on a pthread key whose destructor is the C library's `free`. So it takes no room in the
//! TLS segment, works during a thread's teardown, and needs none of our code after `dlclose`.

use std::ffi::{CStr, c_char};
use std::ptr;
use std::sync::LazyLock;

static KEY: LazyLock<Option<libc::pthread_key_t>> = LazyLock::new(|| {
    let mut key = 0;
    // SAFETY: `key` is writable, and the key only ever holds memory from `strndup`.
    (unsafe { libc::pthread_key_create(&mut key, Some(libc::free)) } == 0).then_some(key)
});

/// Replaces this thread's message. With no memory for the new one, it becomes empty.
pub(super) fn set(message: &str) {
    let Some(key) = *KEY else { return };
    let escaped;
    let message = if message.contains('\0') {
        escaped = message.replace('\0', "\\0");
        &escaped
    } else {
        message
    };
    // SAFETY: `strndup` reads at most `len` bytes. The key is never deleted, and its value belongs
    // to this thread alone, so whichever string it does not hold afterwards is ours to free.
    unsafe {
        let old = libc::pthread_getspecific(key);
        let new = libc::strndup(message.as_ptr().cast(), message.len()).cast();
        let replaced = libc::pthread_setspecific(key, new) == 0;
        libc::free(if replaced { old } else { new });
    }
}

/// This thread's message, valid until its next [`set`].
pub(super) fn get() -> *const c_char {
    // SAFETY: the key is never deleted.
    let message = KEY.map_or(ptr::null_mut(), |key| unsafe { libc::pthread_getspecific(key) });
    if message.is_null() { c"".as_ptr() } else { message.cast() }
}

/// A copy of this thread's message.
pub(super) fn text() -> String {
    // SAFETY: `get` returns a terminated string, and nothing calls `set` while it is copied.
    unsafe { CStr::from_ptr(get()) }.to_string_lossy().into_owned()
}
