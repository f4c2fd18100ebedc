# libbedplate_sqlite.so, a loadable extension. It needs SQLite's headers, and links no SQLite.

find_package(SQLite3 3.39 QUIET)
if(NOT SQLite3_FOUND)
    message(STATUS "No headers of SQLite 3.39 or later were found, so libbedplate_sqlite is not built")
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_library(bedplate_sqlite SHARED ${sources})
add_library(bedplate::sqlite ALIAS bedplate_sqlite)
set_target_properties(bedplate_sqlite PROPERTIES
    C_STANDARD 99 C_VISIBILITY_PRESET hidden EXPORT_NAME sqlite INSTALL_RPATH "$ORIGIN"
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_compile_definitions(bedplate_sqlite PRIVATE _GNU_SOURCE)
target_include_directories(bedplate_sqlite PRIVATE ${SQLite3_INCLUDE_DIRS}
    INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(bedplate_sqlite PUBLIC bedplate PRIVATE pthread)
# nodelete: the VFS outlives the connection that loaded it.
target_link_options(bedplate_sqlite PRIVATE "LINKER:-z,nodelete,-z,defs,-z,relro,-z,now")

if(BEDPLATE_INSTALL)
    install_adapter(sqlite)
endif()
if(BEDPLATE_TESTS)
    add_subdirectory(tests)
endif()
