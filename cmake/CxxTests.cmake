# The tests of bedplate.hpp are one program, built with the project's compiler as C++17 and with clang as
# C++20, both under the sanitizers: hpp_NAME.COMPILER.BACKEND. Each examples/*.cpp is run too.

file(GLOB cxx_tests CONFIGURE_DEPENDS c-tests/cxx/*.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${cxx_tests})
set(unity "${PROJECT_BINARY_DIR}/as-cxx/hpp.cpp")
list(TRANSFORM cxx_tests REPLACE "(.+)" "#include \"\\1\"\n" OUTPUT_VARIABLE includes)
string(JOIN "" includes ${includes})
file(CONFIGURE OUTPUT "${unity}" CONTENT "${includes}")

set(hpp_flags -pedantic -Wshadow -Wconversion -Wno-sign-conversion -fsanitize=address,undefined -fno-sanitize-recover=all)
set(default_flags -std=c++17 -O0 ${hpp_flags})
add_variant(hpp default "${unity}")
set(compilers default)

find_program(BEDPLATE_CLANGXX clang++)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/as-cxx/empty.cpp" CONTENT "int main() {}\n")
execute_process(COMMAND "${BEDPLATE_CLANGXX}" ${hpp_flags} empty.cpp -o empty
                WORKING_DIRECTORY "${PROJECT_BINARY_DIR}/as-cxx" RESULT_VARIABLE clang_failed ERROR_QUIET)
if(clang_failed)
    message(WARNING "There is no clang++ with its sanitizers, so bedplate.hpp is tested with one compiler.")
else()
    add_custom_command(OUTPUT tests/hpp.clang DEPENDS bedplate DEPFILE as-cxx/hpp.clang.d VERBATIM
        COMMAND "${CMAKE_COMMAND}" -E make_directory tests
        COMMAND "${BEDPLATE_CLANGXX}" -std=c++20 -Wall -Wextra -Werror ${hpp_flags} -MD -MF as-cxx/hpp.clang.d
                "-I${PROJECT_SOURCE_DIR}/include" "${unity}" "$<TARGET_FILE:bedplate>"
                "-Wl,-rpath,$<TARGET_FILE_DIR:bedplate>" -pthread -o tests/hpp.clang)
    add_custom_target(hpp_clang ALL DEPENDS tests/hpp.clang)
    list(APPEND compilers clang)
endif()

foreach(source ${cxx_tests})
    file(STRINGS "${source}" names REGEX "^TEST\\(")
    list(TRANSFORM names REPLACE "^TEST\\((.*)\\).*" "\\1")
    foreach(name ${names})
        foreach(compiler ${compilers})
            add_runs(hpp_${name} ${compiler} "${PROJECT_BINARY_DIR}/tests/hpp.${compiler}" ${name})
        endforeach()
    endforeach()
endforeach()

# Optimised, because some warnings come only then.
set(optimised_flags -std=c++17 -O2)
file(GLOB cxx_examples CONFIGURE_DEPENDS examples/*.cpp)
foreach(source ${cxx_examples})
    get_filename_component(name "${source}" NAME_WE)
    add_variant(${name} optimised "${source}")
    add_runs(${name} optimised "$<TARGET_FILE:${name}.optimised>" store)
endforeach()
