//! `cargo header` writes `include/bedplate.h`: cbindgen's output for `src/capi`, plus two things
//! that no call or struct should be able to forget.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

const HEADER: &str = "include/bedplate.h";

fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn generate() -> Result<String, Box<dyn Error>> {
    let mut text = Vec::new();
    cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file(in_checkout("cbindgen.toml"))?)
        .with_src(in_checkout("src/capi/mod.rs"))
        .generate()?
        .write(&mut text);
    Ok(add_initialisers(&mark_statuses(&unconst_handles(String::from_utf8(text)?))))
}

/// Rust takes a handle that threads share by `&`, which cbindgen calls `const`. To C, the calls change it.
fn unconst_handles(header: String) -> String {
    let handles = ["bpl_pool", "bpl_store", "bpl_partition", "bpl_pspace", "bpl_file", "bpl_sut"];
    let header = handles.iter().fold(header, |header, handle| {
        header.replace(&format!("const struct {handle} *"), &format!("struct {handle} *"))
    });
    header.replace("bpl_file_size(struct", "bpl_file_size(const struct")
}

/// Makes it a warning to ignore the result of any call that returns a status.
fn mark_statuses(header: &str) -> String {
    // CMake finds each call by the type that starts its line.
    let header = header.replace("\nBPL_DIRECT ", "\nBPL_DIRECT\n");
    header.replace("\nbpl_status bpl_", "\nBPL_CHECKED\nbpl_status bpl_")
}

/// Follows each struct that has a `size` as its first field with a macro that initialises it.
fn add_initialisers(header: &str) -> String {
    let mut result = String::new();
    let mut at_first_field = false;
    let mut is_sized = false;
    for line in header.lines() {
        result += line;
        result += "\n";
        if line.starts_with("typedef struct") && line.ends_with('{') {
            at_first_field = true;
        } else if at_first_field && !line.trim_start().starts_with(['/', '*']) {
            at_first_field = false;
            is_sized = line.trim() == "size_t size;";
        } else if is_sized && let Some(name) = line.strip_prefix("} ") {
            is_sized = false;
            let name = name.trim_end_matches(';');
            result += &format!("#define {}_INIT BPL_SIZED_INIT({name})\n", name.to_uppercase());
        }
    }
    result
}

fn main() -> Result<(), Box<dyn Error>> {
    Ok(fs::write(in_checkout(HEADER), generate()?)?)
}

#[test]
fn the_committed_header_is_current() -> Result<(), Box<dyn Error>> {
    let committed = fs::read_to_string(in_checkout(HEADER))?;
    assert!(committed == generate()?, "{HEADER} is stale: run `cargo header`");
    Ok(())
}

#[test]
fn only_structs_that_start_with_a_size_get_an_initialiser() {
    let sized =
        "typedef struct bpl_a {\n    /**\n     * Doc.\n     */\n    size_t size;\n} bpl_a;\n";
    let plain = "typedef struct bpl_b {\n    int first;\n    size_t size;\n} bpl_b;\n";
    assert_eq!(
        add_initialisers(&format!("{sized}{plain}")),
        format!("{sized}#define BPL_A_INIT BPL_SIZED_INIT(bpl_a)\n{plain}")
    );
}
