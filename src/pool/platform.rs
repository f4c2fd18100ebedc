//! All that the pool asks of threads and the process. The model tests put their own in its place.
#![allow(unsafe_code)]

use std::any::Any;
use std::cell::UnsafeCell;
use std::ffi::c_void;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;
pub use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
pub use std::thread::yield_now;

use rustix::thread::{MembarrierCommand, MembarrierQuery, membarrier, membarrier_query};

pub use super::lock::{Guard, Lock};
use super::registry::Registry;
pub use super::thread_word::{set_thread_word, thread_word};
use super::{owner, stack};

pub fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

pub fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        stack::draw_idle_key();
        // SAFETY: the handlers are functions of this library, which `stay_loaded` pins.
        unsafe { libc::pthread_atfork(Some(before_fork), Some(in_parent), Some(in_child)) };
        Registry::default()
    });
    stay_loaded();
    &REGISTRY
}

/// Keeps `dlclose` from unmapping the code that a thread's exit will call, whichever shared object
/// the library was linked into. It takes the loader's lock, so it runs under none of ours.
fn stay_loaded() {
    static PINNED: AtomicBool = AtomicBool::new(false);
    if !PINNED.load(Relaxed) && !PINNED.swap(true, Relaxed) {
        // SAFETY: `info` is plain data for `dladdr` to fill, and `RTLD_NOLOAD` loads and runs nothing.
        unsafe {
            let mut info: libc::Dl_info = std::mem::zeroed();
            if libc::dladdr(stay_loaded as *const c_void, &mut info) != 0 {
                let flags = libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE;
                if libc::dlopen(info.dli_fname, flags).is_null() {
                    // We are part of the program itself. Leave no message for the host to find.
                    libc::dlerror();
                }
            }
        }
    }
}

/// Arranges for [`owner::exit`] to run when the calling thread ends, unless the system cannot.
pub fn watch_for_thread_exit() -> bool {
    extern "C" fn on_exit(_: *mut c_void) {
        owner::exit();
    }
    static KEY: LazyLock<Option<libc::pthread_key_t>> = LazyLock::new(|| {
        let mut key = 0;
        // SAFETY: `key` is writable, and the destructor ignores its argument.
        (unsafe { libc::pthread_key_create(&mut key, Some(on_exit)) } == 0).then_some(key)
    });
    // SAFETY: the key is never deleted. Any value but NULL makes its destructor run.
    KEY.is_some_and(|key| unsafe { libc::pthread_setspecific(key, std::ptr::dangling()) } == 0)
}

/// Whether the kernel and the sandbox allow [`barrier`].
pub fn has_barrier() -> bool {
    membarrier_query().contains(MembarrierQuery::PRIVATE_EXPEDITED)
}

/// Makes every running thread of the process pass a full memory fence.
pub fn barrier() -> bool {
    // Registering can take milliseconds, so it waits for the first need.
    let run = || membarrier(MembarrierCommand::PrivateExpedited).is_ok();
    run() || (membarrier(MembarrierCommand::RegisterPrivateExpedited).is_ok() && run())
}

/// The guards that the forking thread holds between its handlers.
struct ForkGuards(UnsafeCell<Vec<Box<dyn Any>>>);

// SAFETY: only the thread that holds the registry's lock, which is among the guards, touches them.
unsafe impl Sync for ForkGuards {}

static FORK_GUARDS: ForkGuards = ForkGuards(UnsafeCell::new(Vec::new()));

extern "C" fn before_fork() {
    let guards = registry().lock_for_fork();
    // SAFETY: this thread now holds the registry's lock.
    unsafe { *FORK_GUARDS.0.get() = guards };
}

extern "C" fn in_parent() {
    // SAFETY: this thread holds the registry's lock until the guards drop, after they have moved out.
    drop(unsafe { std::mem::take(&mut *FORK_GUARDS.0.get()) });
}

extern "C" fn in_child() {
    in_parent();
    registry().repair_after_fork();
}
