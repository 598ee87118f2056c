# Finds every dependency, says where it is, and then names all that are missing with their Debian
# packages. scripts/packages installs those.
set(missing "")
set(missing_packages "")

macro(gsc_lacks what package)
    string(APPEND missing "  ${what}: ${package}\n")
    list(APPEND missing_packages ${package})
endmacro()

# gsc_need_module(LIST MODULE PACKAGE) adds a pkg-config module's target to a list. Each module is
# looked up alone: in a joint search, one's folder could supply another's library.
macro(gsc_need_module list module package)
    string(REGEX REPLACE ">.*" "" name "${module}")
    string(TOUPPER ${name} name)
    pkg_check_modules(${name} QUIET IMPORTED_TARGET "${module}")
    if(${name}_FOUND)
        message(STATUS "Found ${module}: ${${name}_LINK_LIBRARIES} (${${name}_VERSION})")
    else()
        gsc_lacks("${module}" ${package})
    endif()
    list(APPEND ${list} PkgConfig::${name})
endmacro()

# gsc_need(path|library|program VARIABLE NAME PACKAGE [OPTION...]) is for what pkg-config lacks.
macro(gsc_need kind variable name package)
    cmake_language(CALL find_${kind} ${variable} ${name} ${ARGN})
    if(${variable})
        message(STATUS "Found ${name}: ${${variable}}")
    else()
        gsc_lacks(${name} ${package})
    endif()
endmacro()

find_package(OpenMP)
if(NOT OpenMP_C_FOUND)
    gsc_lacks("OpenMP, which Clang has apart" libomp-dev)
endif()

find_package(PkgConfig)
if(PKG_CONFIG_FOUND)
    gsc_need_module(blas_modules openblas libopenblas-dev)
    gsc_need_module(program_modules glib-2.0>=2.70 libglib2.0-dev)
    gsc_need_module(program_modules libxml-2.0 libxml2-dev)
    gsc_need_module(program_modules yaml-0.1 libyaml-dev)
    gsc_need_module(program_modules jansson libjansson-dev)
    # After Jansson, whose json_object_get the linker must find first.
    gsc_need_module(program_modules json-c>=0.15 libjson-c-dev)
    gsc_need_module(program_modules libjpeg libjpeg-dev)
    gsc_need_module(program_modules libexif libexif-dev)
    gsc_need_module(program_modules zlib zlib1g-dev)
    gsc_need_module(program_modules libxxhash libxxhash-dev)
    gsc_need_module(program_modules libtiff-4>=4.5 libtiff-dev)
    gsc_need_module(program_modules libwebp libwebp-dev)
    gsc_need_module(program_modules libwebpdemux libwebp-dev)
    if(GSC_TESTS)
        gsc_need_module(test_modules cmocka libcmocka-dev)
    endif()
else()
    gsc_lacks("pkg-config, without which most libraries cannot be looked for" pkgconf)
endif()

gsc_need(path LAPACK_INCLUDE_DIR lapack.h liblapacke-dev
         PATH_SUFFIXES lapacke HINTS ${OPENBLAS_INCLUDE_DIRS})
gsc_need(path STB_INCLUDE_DIR stb_image.h libstb-dev PATH_SUFFIXES stb)
gsc_need(path GIF_INCLUDE_DIR gif_lib.h libgif-dev)
gsc_need(library GIF_LIBRARY gif libgif-dev)
gsc_need(path LIBLINEAR_INCLUDE_DIR linear.h liblinear-dev PATH_SUFFIXES liblinear)
gsc_need(library LIBLINEAR_LIBRARY linear liblinear-dev)
gsc_need(path VLFEAT_INCLUDE_DIR vl/dsift.h libvlfeat-dev)
gsc_need(library VLFEAT_LIBRARY vl libvlfeat-dev)
if(NOT SKBUILD) # pip installs no man pages
    gsc_need(program HELP2MAN help2man help2man)
endif()

if(VLFEAT_LIBRARY)
    include(CheckLibraryExists)
    check_library_exists(${VLFEAT_LIBRARY} vl_dsift_new "" VLFEAT_HAS_SIFT)
    if(NOT VLFEAT_HAS_SIFT)
        gsc_lacks("VLFeat with SIFT, which ${VLFEAT_LIBRARY} was built without" libvlfeat-dev)
        unset(VLFEAT_HAS_SIFT CACHE)
    endif()
endif()

if(missing)
    list(REMOVE_DUPLICATES missing_packages)
    list(JOIN missing_packages " " missing_packages)
    message(FATAL_ERROR "These dependencies are missing. Each is followed by its package in "
            "Debian 12 and 13.\n${missing}As root, run:\n  apt-get install ${missing_packages}\n"
            "Without root, install a wheel, as docs/install.md describes.")
endif()

add_library(gsc_library_dependencies INTERFACE)
target_link_libraries(gsc_library_dependencies INTERFACE ${blas_modules} OpenMP::OpenMP_C m)
target_include_directories(gsc_library_dependencies SYSTEM INTERFACE ${LAPACK_INCLUDE_DIR})

add_library(gsc_numerical_dependencies INTERFACE)
target_link_libraries(gsc_numerical_dependencies INTERFACE
    gsc_library_dependencies ${LIBLINEAR_LIBRARY} ${VLFEAT_LIBRARY})
target_include_directories(gsc_numerical_dependencies SYSTEM INTERFACE
    ${LIBLINEAR_INCLUDE_DIR} ${VLFEAT_INCLUDE_DIR})

add_library(gsc_program_dependencies INTERFACE)
target_link_libraries(gsc_program_dependencies INTERFACE ${program_modules} ${GIF_LIBRARY})
target_include_directories(gsc_program_dependencies SYSTEM INTERFACE
    ${STB_INCLUDE_DIR} ${GIF_INCLUDE_DIR})
# The compiler warns of any call that is newer than the GLib asked for above.
target_compile_definitions(gsc_program_dependencies INTERFACE
    GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_70 GLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_70)
