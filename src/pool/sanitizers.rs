//! Tells AddressSanitizer and Valgrind which bytes the host may touch. With neither, it does nothing.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};
use std::sync::OnceLock;

type Hook = unsafe extern "C" fn(start: usize, bytes: usize);

/// Valgrind's client requests, from `valgrind.h` and `memcheck.h`.
const RUNNING_ON_VALGRIND: usize = 0x1001;
const CHANGE_ERR_DISABLEMENT: usize = 0x1801;
const MAKE_MEM_NOACCESS: usize = 0x4d43_0000;
const MAKE_MEM_DEFINED: usize = 0x4d43_0002;

struct Tools {
    poison: Option<Hook>,
    unpoison: Option<Hook>,
    add_root: Option<Hook>,
    remove_root: Option<Hook>,
    valgrind: bool,
}

fn tools() -> &'static Tools {
    static TOOLS: OnceLock<Tools> = OnceLock::new();
    TOOLS.get().unwrap_or_else(|| {
        // `dlsym` takes the loader's lock, so nobody may be made to wait for this.
        let tools = Tools {
            poison: find(c"__asan_poison_memory_region"),
            unpoison: find(c"__asan_unpoison_memory_region"),
            add_root: find(c"__lsan_register_root_region"),
            remove_root: find(c"__lsan_unregister_root_region"),
            valgrind: ask_valgrind(RUNNING_ON_VALGRIND, 0, 0) != 0,
        };
        TOOLS.get_or_init(|| tools)
    })
}

fn find(name: &CStr) -> Option<Hook> {
    // SAFETY: each name is that of a function which takes a pointer and a size. NULL becomes `None`,
    // and `dlerror` clears the message that the host would otherwise find.
    unsafe {
        let symbol = libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr());
        libc::dlerror();
        std::mem::transmute::<*mut c_void, Option<Hook>>(symbol)
    }
}

fn call(hook: Option<Hook>, start: usize, bytes: usize) {
    if let Some(hook) = hook {
        // SAFETY: the hooks change only the tool's own records of a range that is ours.
        unsafe { hook(start, bytes) };
    }
}

/// Runs rotations that add up to nothing, which Valgrind takes for a request. Without it, gives zero.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn ask_valgrind(request: usize, first: usize, second: usize) -> usize {
    let arguments = [request, first, second, 0, 0, 0];
    let mut answer = 0;
    // SAFETY: on a real processor these instructions change nothing but the flags.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") &arguments, inout("rdx") answer, options(nostack),
        );
        #[cfg(target_arch = "aarch64")]
        std::arch::asm!(
            "ror x12, x12, #3", "ror x12, x12, #13", "ror x12, x12, #51", "ror x12, x12, #61",
            "orr x10, x10, x10",
            in("x4") &arguments, inout("x3") answer, options(nostack),
        );
    }
    answer
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn ask_valgrind(_request: usize, _first: usize, _second: usize) -> usize {
    0
}

pub fn are_present() -> bool {
    tools().poison.is_some() || tools().valgrind
}

/// Puts a range off limits to the host.
pub fn forbid(start: usize, bytes: usize) {
    call(tools().poison, start, bytes);
    ask_valgrind(MAKE_MEM_NOACCESS, start, bytes);
}

/// Lets the host read and write a range.
pub fn allow(start: usize, bytes: usize) {
    call(tools().unpoison, start, bytes);
    ask_valgrind(MAKE_MEM_DEFINED, start, bytes);
}

/// Has the leak checker search a new mapping, where the host may keep its only pointer to something.
pub fn adopt(start: usize, bytes: usize) {
    call(tools().add_root, start, bytes);
}

/// Undoes `adopt` and `forbid` before a mapping goes, since its address may be anyone's next.
pub fn disown(start: usize, bytes: usize) {
    call(tools().unpoison, start, bytes);
    call(tools().remove_root, start, bytes);
}

/// While this lives, Valgrind lets the thread follow the links inside idle buffers.
/// AddressSanitizer needs no such leave, as it does not see this library's own loads.
pub struct Quiet(());

pub fn quiet() -> Quiet {
    ask_valgrind(CHANGE_ERR_DISABLEMENT, 1, 0);
    Quiet(())
}

impl Drop for Quiet {
    fn drop(&mut self) {
        ask_valgrind(CHANGE_ERR_DISABLEMENT, usize::MAX, 0);
    }
}
