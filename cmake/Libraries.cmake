# Makes libbedplate.so and libbedplate.a from one object file, in which only the header's calls are global.
# So Rust's runtime and BLAKE3 inside cannot clash with a host's own copies, or share their state.

set(header "${PROJECT_SOURCE_DIR}/include/bedplate.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
file(STRINGS "${header}" calls REGEX "^[a-z][a-z0-9_ ]*[ *]bpl_[a-z0-9_]+\\(")
list(JOIN calls " " calls)
string(REGEX MATCHALL "bpl_[a-z0-9_]+\\(" calls "${calls}")
list(TRANSFORM calls REPLACE "(.+)\\(" "--undefined=\\1" OUTPUT_VARIABLE roots)

# Section groups go too: a host's linker would merge them by name with another Rust library's.
# So do the undefined symbols of collected code, which objcopy would turn from weak into strong.
# Functions keep their names, for profilers.
set(unneeded "!bpl_*" "!_ZN*" "!_R*" "!*blake3*" "*")
list(TRANSFORM unneeded PREPEND --strip-unneeded-symbol=)
set(object "${PROJECT_BINARY_DIR}/bedplate.o")
add_custom_command(OUTPUT "${object}"
    COMMAND "${CMAKE_LINKER}" -r --gc-sections ${roots} "${rust_archive}" -o "${object}"
    COMMAND "${CMAKE_OBJCOPY}" --wildcard "--keep-global-symbol=bpl_*" ${unneeded} --remove-section=.group
            --remove-section=.llvmbc --remove-section=.llvmcmd --remove-section=.llvm_addrsig "${object}"
    DEPENDS "${rust_archive}" "${header}"
    VERBATIM)
add_custom_target(bedplate_object DEPENDS "${object}")
add_dependencies(bedplate_object bedplate_cargo)

add_library(bedplate SHARED "${object}")
add_library(bedplate_static STATIC "${object}")
add_library(bedplate::bedplate ALIAS bedplate)
add_library(bedplate::static ALIAS bedplate_static)

set(system_libraries pthread dl m)
foreach(library bedplate bedplate_static)
    add_dependencies(${library} bedplate_object)
    set_target_properties(${library} PROPERTIES LINKER_LANGUAGE C OUTPUT_NAME bedplate)
    target_link_libraries(${library} PRIVATE ${system_libraries})
    target_include_directories(${library} INTERFACE
        "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
endforeach()

# nodelete: a thread that exits after dlclose still runs the pool's destructor.
set(version_script "${PROJECT_SOURCE_DIR}/cmake/bedplate.map")
set_target_properties(bedplate PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS "${version_script}")
target_link_options(bedplate PRIVATE "LINKER:--version-script=${version_script}"
    "LINKER:--gc-sections,--as-needed,-z,nodelete,-z,defs,-z,relro,-z,now,-z,noexecstack")
set_target_properties(bedplate_static PROPERTIES EXPORT_NAME static)
