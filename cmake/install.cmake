# What `cmake --install` puts where. No installed file names the prefix, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(packaging ${PROJECT_SOURCE_DIR}/packaging)

install(TARGETS gsc)
install(TARGETS gsc_shared EXPORT gsc INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/gsc TYPE INCLUDE)

install(EXPORT gsc NAMESPACE gsc:: FILE gsc-config.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/gsc)
write_basic_package_version_file(gsc-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/gsc-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/gsc)

file(RELATIVE_PATH headers_from_pc
     ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${packaging}/gsc.pc.in gsc.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/gsc.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# These keep the paths that they have in the checkout, by which they and the manual refer to them.
set(share ${CMAKE_INSTALL_DATADIR}/gsc)
install(DIRECTORY configs examples experiments DESTINATION ${share})
install(DIRECTORY results/group-image/model DESTINATION ${share}/results/group-image)
install(FILES Makefile.data DESTINATION ${share})
install(DIRECTORY scripts/data DESTINATION ${share}/scripts FILE_PERMISSIONS
        OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
install(DIRECTORY docs/ TYPE DOC)

add_custom_command(OUTPUT gsc.1 VERBATIM
    COMMAND ${packaging}/make-manual $<TARGET_FILE:gsc> gsc.1
    DEPENDS gsc ${packaging}/make-manual ${packaging}/manual.awk ${packaging}/gsc.1.in)
add_custom_target(manual ALL DEPENDS gsc.1)
install(FILES ${PROJECT_BINARY_DIR}/gsc.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${packaging}/completion.sh RENAME gsc
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
