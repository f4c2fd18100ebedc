# Has cargo build the crate as a static archive. Sets rust_archive, which the target bedplate_cargo makes.

set(BEDPLATE_RUST_ARCHIVE "" CACHE FILEPATH "An archive that cargo has built already, to use in place of running it")
if(BEDPLATE_RUST_ARCHIVE)
    set(rust_archive "${BEDPLATE_RUST_ARCHIVE}")
    add_custom_target(bedplate_cargo)
    return()
endif()

find_program(BEDPLATE_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin")
if(NOT BEDPLATE_CARGO)
    message(FATAL_ERROR "Bedplate is built with Rust, and cargo is not on the PATH. Install it from https://rustup.rs")
endif()

# A host's debug build still gets the optimised library, and never writes into our sources.
set(profile release)
set(profile_dir release)
set(target_dir "${PROJECT_BINARY_DIR}/cargo")
if(PROJECT_IS_TOP_LEVEL)
    set(target_dir "${PROJECT_SOURCE_DIR}/target")
    if(CMAKE_BUILD_TYPE STREQUAL "Debug")
        set(profile dev)
        set(profile_dir debug)
    endif()
endif()
set(BEDPLATE_CARGO_TARGET_DIR "${target_dir}" CACHE PATH "Where cargo keeps what it builds")
set(BEDPLATE_CARGO_FLAGS "" CACHE STRING "More arguments for cargo, such as --offline or --features=NAME")
separate_arguments(cargo_flags UNIX_COMMAND "${BEDPLATE_CARGO_FLAGS}")
if(BEDPLATE_COMMAND)
    list(APPEND cargo_flags --features command)
endif()

# Asking for the archive alone is what lets cargo apply link-time optimisation.
# Make's job server is not handed to a custom command, so its flags would only draw a warning.
set(rust_archive "${BEDPLATE_CARGO_TARGET_DIR}/${profile_dir}/libbedplate.a")
add_custom_target(bedplate_cargo
    COMMAND "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS --unset=MFLAGS
            "${BEDPLATE_CARGO}" rustc --lib --crate-type staticlib --profile ${profile}
            --target-dir "${BEDPLATE_CARGO_TARGET_DIR}" ${cargo_flags}
    BYPRODUCTS "${rust_archive}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)
