# Each *.c is one program, with the extension's sources compiled in under the sanitizers: sqlite.NAME.
# shell.sh has the stock shell load the library itself.

set(strict -Wall -Wextra -Werror)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)

add_library(sqlite_sanitized STATIC ${sources})
target_compile_definitions(sqlite_sanitized PUBLIC _GNU_SOURCE)
target_compile_options(sqlite_sanitized PUBLIC -std=c99 -O1 -g ${strict} ${sanitizers})
target_include_directories(sqlite_sanitized PUBLIC ../include "${PROJECT_SOURCE_DIR}/c-tests")
target_link_options(sqlite_sanitized PUBLIC ${sanitizers})
target_link_libraries(sqlite_sanitized PUBLIC bedplate SQLite::SQLite3 pthread)

set(in_scratch "${PROJECT_SOURCE_DIR}/c-tests/in-scratch")
file(GLOB tests CONFIGURE_DEPENDS *.c)
foreach(source ${tests})
    get_filename_component(name "${source}" NAME_WE)
    add_executable(sqlite.${name} "${source}")
    target_link_libraries(sqlite.${name} PRIVATE sqlite_sanitized)
    add_test(NAME sqlite.${name} COMMAND "${in_scratch}" "$<TARGET_FILE:sqlite.${name}>")
    set_tests_properties(sqlite.${name} PROPERTIES TIMEOUT 120)
endforeach()

add_test(NAME sqlite.shell COMMAND "${in_scratch}" "${CMAKE_CURRENT_SOURCE_DIR}/shell.sh" "${PROJECT_BINARY_DIR}")
set_tests_properties(sqlite.shell PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 120)

add_test(NAME sqlite.as_cxx COMMAND "${CMAKE_CXX_COMPILER}" -x c++ -std=c++17 -fsyntax-only ${strict}
         "-I${PROJECT_SOURCE_DIR}/include" "-I${SQLite3_INCLUDE_DIR}" ${sources}
         "${CMAKE_CURRENT_SOURCE_DIR}/../include/bedplate_sqlite.h")
