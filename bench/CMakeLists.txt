# Each bench_*.c is a program; the other C files are shared by them.
file(GLOB programs CONFIGURE_DEPENDS bench_*.c)
file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(bench_support STATIC ${support})
target_include_directories(bench_support PUBLIC .)
target_link_libraries(bench_support PUBLIC gsc_pipeline)

foreach(source IN LISTS programs)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE bench_support)
endforeach()

# The peers of bench_tree. FAISS (libfaiss-dev, and g++ for it) is optional.
target_sources(bench_tree PRIVATE peers/vlfeat_tree.c)
find_library(FAISS_LIBRARY faiss)
include(CheckLanguage)
check_language(CXX)
if(FAISS_LIBRARY AND CMAKE_CXX_COMPILER)
    enable_language(CXX)
    add_library(faiss_tree STATIC peers/faiss_tree.cpp)
    set_target_properties(faiss_tree PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra") # not C's warnings
    target_link_libraries(faiss_tree PRIVATE ${FAISS_LIBRARY} bench_support)
    target_link_libraries(bench_tree PRIVATE faiss_tree)
    target_compile_definitions(bench_tree PRIVATE BENCH_FAISS)
else()
    message(STATUS "FAISS or a C++ compiler is missing: bench_tree will time VLFeat alone")
endif()
