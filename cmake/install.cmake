# What `cmake --install` puts where. No installed file names the prefix, so the tree can be moved.
include(GNUInstallDirs)
set(packaging ${PROJECT_SOURCE_DIR}/packaging)

install(TARGETS gsc)

# These keep the paths that they have in the checkout, by which they and the manual refer to them.
set(share ${CMAKE_INSTALL_DATADIR}/gsc)
install(DIRECTORY configs examples experiments DESTINATION ${share} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY results/group-image/model DESTINATION ${share}/results/group-image)
install(FILES Makefile.data DESTINATION ${share})
install(DIRECTORY scripts/data DESTINATION ${share}/scripts FILE_PERMISSIONS
        OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(${CMAKE_CURRENT_LIST_DIR}/manual.cmake)

# The program and the library find that folder from theirs. In the build tree, links stand in for it.
file(RELATIVE_PATH share_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/gsc)
file(RELATIVE_PATH share_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_DATADIR}/gsc)
set_property(SOURCE src/system/installed.c PROPERTY COMPILE_DEFINITIONS
             GSC_SHARE_INSTALLED="${share_from_bin}" GSC_SHARE_FROM_LIBRARY="${share_from_lib}"
             GSC_SHARE_IN_BUILD="gsc-share")
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/gsc-share)
get_filename_component(links ${PROJECT_BINARY_DIR}/gsc-share REALPATH)
get_filename_component(checkout ${PROJECT_SOURCE_DIR} REALPATH)
foreach(folder configs experiments)
    file(RELATIVE_PATH target ${links} ${checkout}/${folder})
    file(CREATE_LINK ${target} ${links}/${folder} SYMBOLIC)
endforeach()

set(completions ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

# pip sets SKBUILD, and makes the Python package's folder the prefix. A wheel cannot hold symbolic
# links, so the library has one name there. Completion goes under the prefix of Python itself.
if(SKBUILD)
    set_property(TARGET gsc_shared PROPERTY VERSION)
    install(TARGETS gsc_shared LIBRARY NAMELINK_SKIP)
    install(FILES ${packaging}/completion.sh RENAME gsc
            DESTINATION ${SKBUILD_DATA_DIR}/${completions})
    return()
endif()

install(FILES ${packaging}/completion.sh RENAME gsc DESTINATION ${completions})
install(TARGETS gsc_shared EXPORT gsc INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/gsc TYPE INCLUDE)

include(CMakePackageConfigHelpers)
install(EXPORT gsc NAMESPACE gsc:: FILE gsc-config.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/gsc)
write_basic_package_version_file(gsc-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/gsc-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/gsc)

file(RELATIVE_PATH headers_from_pc
     ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${packaging}/gsc.pc.in gsc.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/gsc.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

add_custom_command(OUTPUT man1/gsc.1 VERBATIM
    COMMAND ${packaging}/make-manual ${HELP2MAN} $<TARGET_FILE:gsc> man1
    DEPENDS gsc ${packaging}/make-manual ${packaging}/gsc.h2m ${packaging}/help.sed)
add_custom_target(manual ALL DEPENDS man1/gsc.1)
install(DIRECTORY ${PROJECT_BINARY_DIR}/man1 TYPE MAN)
