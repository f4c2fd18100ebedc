# Each c-tests/*.c and examples/*.c is built three ways and run on both back ends: NAME.VARIANT.BACKEND.

enable_language(CXX)

set(c99_flags -std=c99 -pedantic)
set(cxx_flags -std=c++17)
set(asan_flags -std=c99 -fsanitize=address -fno-omit-frame-pointer)

include(CheckCSourceRuns)
check_c_source_runs([[
    #include <sys/syscall.h>
    #include <unistd.h>
    int main(void) { long parameters[16] = {0}; return syscall(SYS_io_uring_setup, 1, parameters) < 0; }
]] BEDPLATE_IO_URING_ALLOWED)
set(back_ends uring blocking)
if(NOT BEDPLATE_IO_URING_ALLOWED)
    message(WARNING "This system refuses io_uring, so only the blocking back end is tested.")
    set(back_ends blocking)
endif()

function(add_variant name variant source)
    if(variant STREQUAL "cxx")
        set(wrapper "${PROJECT_BINARY_DIR}/as-cxx/${name}.cpp")
        file(CONFIGURE OUTPUT "${wrapper}" CONTENT "#include \"${source}\"\n")
        set(source "${wrapper}")
    endif()
    set(program ${name}.${variant})
    add_executable(${program} "${source}")
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY tests)
    target_compile_options(${program} PRIVATE -O1 -g -UNDEBUG -Wall -Wextra -Werror ${${variant}_flags})
    # as-needed: a test that only uses dlopen must not have the library loaded beforehand.
    target_link_options(${program} PRIVATE LINKER:--as-needed ${${variant}_flags})
    target_link_libraries(${program} PRIVATE bedplate ${system_libraries})
endfunction()

# Programs named pool_* or api_* do no I/O, so one back end is enough.
function(add_runs name variant)
    if(name MATCHES "^(pool|api)_")
        list(GET back_ends 0 back_ends)
    endif()
    foreach(back_end ${back_ends})
        set(test ${name}.${variant}.${back_end})
        add_test(NAME ${test} COMMAND "${PROJECT_SOURCE_DIR}/c-tests/in-scratch" ${ARGN})
        set_tests_properties(${test} PROPERTIES
            ENVIRONMENT BEDPLATE_IO=${back_end} SKIP_RETURN_CODE 77 TIMEOUT 120)
    endforeach()
endfunction()

file(GLOB tests CONFIGURE_DEPENDS c-tests/*.c)
file(GLOB examples CONFIGURE_DEPENDS examples/*.c)
foreach(source ${tests} ${examples})
    get_filename_component(name "${source}" NAME_WE)
    foreach(variant c99 cxx asan)
        add_variant(${name} ${variant} "${source}")
        set(program "$<TARGET_FILE:${name}.${variant}>")
        if(source IN_LIST tests)
            target_compile_definitions(${name}.${variant} PRIVATE _GNU_SOURCE
                "BEDPLATE_LIBRARY=\"$<TARGET_FILE:bedplate>\"")
            add_runs(${name} ${variant} "${program}")
        elseif(EXISTS "${PROJECT_SOURCE_DIR}/c-tests/${name}.sh")
            add_runs(${name} ${variant} "${PROJECT_SOURCE_DIR}/c-tests/${name}.sh" "${program}")
        else()
            add_runs(${name} ${variant} "${program}" store)
        endif()
    endforeach()
endforeach()

include(cmake/CxxTests.cmake)

if(BEDPLATE_COMMAND)
    add_runs(command script "${PROJECT_SOURCE_DIR}/c-tests/command.sh" "$<TARGET_FILE:bedplate_command>")
endif()

if(BEDPLATE_INSTALL)
    set(consume "${PROJECT_SOURCE_DIR}/c-tests/consumers/consume")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${consume}")
    file(STRINGS "${consume}" cases REGEX "^try_")
    list(JOIN cases " " cases)
    string(REGEX MATCHALL "try_[a-z_]+" cases "${cases}")
    list(TRANSFORM cases REPLACE "^try_" "")
    foreach(case ${cases})
        add_test(NAME consumer.${case} COMMAND "${PROJECT_SOURCE_DIR}/c-tests/in-scratch"
                 "${consume}" ${case} "${PROJECT_BINARY_DIR}" "${rust_archive}")
        # Installing writes a manifest into the build directory, so these take turns.
        set_tests_properties(consumer.${case} PROPERTIES SKIP_RETURN_CODE 77 RESOURCE_LOCK install)
    endforeach()
endif()
