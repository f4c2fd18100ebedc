cmake_minimum_required(VERSION 3.21)

file(STRINGS Cargo.toml version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(bedplate VERSION ${version} LANGUAGES C
        DESCRIPTION "The allocator and crash-safe storage layer under a C or C++ database")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, or Debug for a library that compiles quickly" FORCE)
endif()

option(BEDPLATE_TESTS "Build the C tests and examples" OFF)
option(BEDPLATE_INSTALL "Install Bedplate with the project" ${PROJECT_IS_TOP_LEVEL})
include(CMakeDependentOption)
cmake_dependent_option(BEDPLATE_COMMAND "Build the bedplate command" ${PROJECT_IS_TOP_LEVEL}
                       "NOT BEDPLATE_RUST_ARCHIVE" OFF)

include(GNUInstallDirs)
include(cmake/Cargo.cmake)
include(cmake/Libraries.cmake)
if(BEDPLATE_COMMAND)
    include(cmake/Command.cmake)
endif()
if(BEDPLATE_INSTALL)
    include(cmake/Install.cmake)
endif()
if(BEDPLATE_TESTS)
    enable_testing()
    include(cmake/Tests.cmake)
endif()
add_subdirectory(hosts/sqlite)
add_subdirectory(hosts/rocksdb)
