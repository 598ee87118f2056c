cmake_minimum_required(VERSION 3.18)
project(gsc VERSION 0.1.0 LANGUAGES C DESCRIPTION "Group sparse coding for image classification")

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

# libgsc: the numerics. It takes arrays and option structs, and never reads files or prints.
gsc_sources(library_sources core kernels features coding learning classify)
add_library(libgsc STATIC ${library_sources})
set_target_properties(libgsc PROPERTIES OUTPUT_NAME gsc)
target_include_directories(libgsc PUBLIC include src)
target_compile_definitions(libgsc PRIVATE GSC_VERSION="${PROJECT_VERSION}")
target_link_libraries(libgsc PUBLIC gsc_numerical_dependencies)

# Files, configuration and stages: the program without its command line.
gsc_sources(pipeline_sources io pipeline report)
add_library(gsc_pipeline STATIC ${pipeline_sources})
target_link_libraries(gsc_pipeline PUBLIC libgsc gsc_program_dependencies)

gsc_sources(cli_sources cli)
add_executable(gsc ${cli_sources})
target_link_libraries(gsc PRIVATE gsc_pipeline)

if(GSC_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(GSC_BENCH)
    add_subdirectory(bench)
endif()
