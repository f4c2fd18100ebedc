//! Another Rust static library, with its own copy of the runtime.

/// Prints a panic through its own hook, which Bedplate must not have replaced, and catches it.
#[unsafe(no_mangle)]
pub extern "C" fn neighbour_catches_its_own_panic() -> i32 {
    std::panic::catch_unwind(|| panic!("the neighbour's panic")).is_err().into()
}
