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
