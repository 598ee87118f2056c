cmake_minimum_required(VERSION 3.18)
project(gsc VERSION 0.3.0 LANGUAGES C DESCRIPTION "Group sparse coding for image classification")

option(GSC_WERROR "Treat warnings as errors" OFF)
option(GSC_TESTS "Build the tests (needs cmocka)" OFF)
option(GSC_BENCH "Build the benchmarks" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_POSIX_C_SOURCE=200809L _DEFAULT_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -fno-math-errno $<$<BOOL:${GSC_WERROR}>:-Werror>)

include(cmake/dependencies.cmake)
include(cmake/sources.cmake)

# Every object can go into the shared library.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)

# The numerics behind the public headers. They are compiled once, for both kinds of library.
gsc_sources(public_sources core kernels coding learning)
add_library(gsc_objects OBJECT ${public_sources})
target_compile_definitions(gsc_objects PRIVATE GSC_VERSION="${PROJECT_VERSION}")
target_include_directories(gsc_objects PRIVATE include src)
target_link_libraries(gsc_objects PRIVATE gsc_library_dependencies)

# All the numerics, with their internals. They take arrays and option structs, and never read files
# or print.
gsc_sources(private_sources features pooling classify)
add_library(libgsc STATIC $<TARGET_OBJECTS:gsc_objects> ${private_sources})
set_target_properties(libgsc PROPERTIES OUTPUT_NAME gsc)
target_include_directories(libgsc PUBLIC include src)
target_link_libraries(libgsc PUBLIC gsc_numerical_dependencies)

# The calls of gsc/images.h.
gsc_sources(api_sources api)
add_library(gsc_api OBJECT ${api_sources})
target_link_libraries(gsc_api PRIVATE libgsc gsc_program_dependencies)

# Files, configuration and stages: the program without its command line.
gsc_sources(pipeline_sources system formats storage dataset config inputs model run results page
            report sweep)
# The fixed texts of a report become strings, such as gsc_head_html.
foreach(name head.html preamble.gp)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/page/${name})
    file(READ src/page/${name} hex HEX)
    string(REGEX REPLACE ".." "0x\\0," bytes ${hex})
    string(MAKE_C_IDENTIFIER gsc_${name} symbol)
    file(CONFIGURE OUTPUT ${symbol}.c CONTENT "const char ${symbol}[] = {${bytes} 0};\n")
    list(APPEND pipeline_sources ${PROJECT_BINARY_DIR}/${symbol}.c)
endforeach()
add_library(gsc_pipeline STATIC ${pipeline_sources} $<TARGET_OBJECTS:gsc_api>)
target_link_libraries(gsc_pipeline PUBLIC libgsc gsc_program_dependencies ${CMAKE_DL_LIBS})

# libgsc as it is installed: the public functions, and what they need of the rest. Raise SOVERSION
# with any change that breaks a compiled caller, such as a new field in a public struct.
set(exports ${PROJECT_SOURCE_DIR}/cmake/libgsc.map)
add_library(gsc_shared SHARED $<TARGET_OBJECTS:gsc_objects> $<TARGET_OBJECTS:gsc_api>)
add_library(gsc::gsc ALIAS gsc_shared)
set_target_properties(gsc_shared PROPERTIES OUTPUT_NAME gsc EXPORT_NAME gsc LINK_DEPENDS ${exports}
                      VERSION ${PROJECT_VERSION} SOVERSION 1)
target_include_directories(gsc_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_options(gsc_shared PRIVATE
                    "LINKER:--version-script=${exports},--gc-sections,--as-needed")
target_link_libraries(gsc_shared PRIVATE gsc_pipeline)

gsc_sources(cli_sources cli)
add_executable(gsc ${cli_sources})
target_link_libraries(gsc PRIVATE gsc_pipeline)

include(cmake/install.cmake)
include(cmake/package.cmake)

if(GSC_TESTS)
    add_executable(example examples/learn.c)
    target_link_libraries(example PRIVATE gsc::gsc)
    enable_testing()
    add_subdirectory(tests)
endif()
if(GSC_BENCH)
    add_subdirectory(bench)
endif()
