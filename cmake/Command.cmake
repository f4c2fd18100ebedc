# Links the bedplate command from the archive that the libraries come from, so the crate is compiled once.

add_executable(bedplate_command cmake/command.c)
add_dependencies(bedplate_command bedplate_cargo)
set_target_properties(bedplate_command PROPERTIES OUTPUT_NAME bedplate)
target_link_libraries(bedplate_command PRIVATE "${rust_archive}" ${system_libraries})
target_link_options(bedplate_command PRIVATE "LINKER:--gc-sections,--as-needed,-z,relro,-z,now,-z,noexecstack")
if(BEDPLATE_INSTALL)
    install(TARGETS bedplate_command)
endif()
