# Installs a tree that can be moved: no file in it names the prefix.

include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/bedplate")
install(TARGETS bedplate bedplate_static EXPORT bedplate)
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES LICENSE-APACHE LICENSE-MIT TYPE DOC)
install(EXPORT bedplate NAMESPACE bedplate:: FILE library-targets.cmake DESTINATION "${package_dir}")
write_basic_package_version_file(bedplate-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/bedplate-config.cmake "${PROJECT_BINARY_DIR}/bedplate-config-version.cmake"
        DESTINATION "${package_dir}")

file(RELATIVE_PATH pc_to_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN system_libraries " -l" pc_system_libraries)
configure_file(cmake/bedplate.pc.in bedplate.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/bedplate.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# Each adapter is a component with its own targets file, so the library's package works without it.
function(install_adapter name)
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME bedplate-${name})
    install(TARGETS bedplate_${name} EXPORT bedplate-${name})
    install(DIRECTORY include/ TYPE INCLUDE)
    install(EXPORT bedplate-${name} NAMESPACE bedplate:: DESTINATION "${package_dir}" FILE ${name}-targets.cmake)
endfunction()
