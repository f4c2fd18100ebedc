//! The `bedplate` command, as cargo builds it. CMake links the same code from the static archive.

fn main() -> std::process::ExitCode {
    bedplate::command::run(std::env::args_os()).into()
}
