//! The pool's one word of thread-local storage. It starts as zero.
//!
//! Rust's own thread-locals call `__tls_get_addr` in a shared library, which costs more than all the
//! rest of a get. This word uses the initial-exec model, which is two loads. The `portable-tls`
//! feature is for loaders that refuse that model after start-up, such as musl's.
#![allow(unsafe_code)]

pub use model::{set_thread_word, thread_word};

#[cfg(all(not(feature = "portable-tls"), any(target_arch = "x86_64", target_arch = "aarch64")))]
mod model {
    use std::arch::{asm, global_asm};

    /// Lends the word a mangled name, so that two copies of the crate can share a program.
    static NAME: u8 = 0;

    global_asm!(
        ".pushsection .tbss.bedplate_pool,\"awT\",%nobits",
        ".p2align 3",
        ".globl {name}.word",
        ".hidden {name}.word",
        ".type {name}.word, %tls_object",
        ".size {name}.word, 8",
        "{name}.word: .zero 8",
        ".popsection",
        name = sym NAME,
    );

    #[inline(always)]
    pub fn thread_word() -> usize {
        let word;
        // SAFETY: this is the ABI's sequence for reading the variable defined above.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            asm!(
                "mov {word}, qword ptr [rip + {name}.word@GOTTPOFF]",
                "mov {word}, qword ptr fs:[{word}]",
                word = out(reg) word, name = sym NAME,
                options(nostack, preserves_flags, pure, readonly),
            );
            #[cfg(target_arch = "aarch64")]
            asm!(
                "mrs {thread}, tpidr_el0",
                "adrp {word}, :gottprel:{name}.word",
                "ldr {word}, [{word}, :gottprel_lo12:{name}.word]",
                "ldr {word}, [{thread}, {word}]",
                word = out(reg) word, thread = out(reg) _, name = sym NAME,
                options(nostack, preserves_flags, pure, readonly),
            );
        }
        word
    }

    pub fn set_thread_word(word: usize) {
        // SAFETY: this is the ABI's sequence for writing the variable defined above.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            asm!(
                "mov {offset}, qword ptr [rip + {name}.word@GOTTPOFF]",
                "mov qword ptr fs:[{offset}], {word}",
                word = in(reg) word, offset = out(reg) _, name = sym NAME,
                options(nostack, preserves_flags),
            );
            #[cfg(target_arch = "aarch64")]
            asm!(
                "mrs {thread}, tpidr_el0",
                "adrp {offset}, :gottprel:{name}.word",
                "ldr {offset}, [{offset}, :gottprel_lo12:{name}.word]",
                "str {word}, [{thread}, {offset}]",
                word = in(reg) word, offset = out(reg) _, thread = out(reg) _, name = sym NAME,
                options(nostack, preserves_flags),
            );
        }
    }
}

#[cfg(any(feature = "portable-tls", not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
mod model {
    thread_local! {
        static WORD: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
    }

    #[inline(always)]
    pub fn thread_word() -> usize {
        WORD.get()
    }

    pub fn set_thread_word(word: usize) {
        WORD.set(word);
    }
}
