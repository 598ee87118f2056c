# Each test_*.c is a cmocka program, and each test_*.sh a script that is given the gsc program.
file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC gsc_pipeline ${test_modules})
target_compile_definitions(test_support PUBLIC
    GSC_PROGRAM="$<TARGET_FILE:gsc>" GSC_SOURCE_DIR="${PROJECT_SOURCE_DIR}" GSC_SKIP_STATUS=77)

function(gsc_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

file(GLOB programs CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS programs)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support)
    # A program with tests for each kernel is listed once for each; see support/kernels.h.
    file(STRINGS ${source} has_kernels REGEX "run_kernel_tests")
    if(has_kernels)
        gsc_test(${name} ${name} portable)
        gsc_test(${name}_avx2 ${name} avx2)
        gsc_test(${name}_avx512 ${name} avx512)
    else()
        gsc_test(${name} ${name})
    endif()
endforeach()
target_link_options(test_no_memory PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=reallocarray,--wrap=free)
# It starts hundreds of parallel regions, whose waiting threads would spin on a busy machine.
set_tests_properties(test_no_memory PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

file(GLOB scripts CONFIGURE_DEPENDS test_*.sh)
foreach(script IN LISTS scripts)
    get_filename_component(name ${script} NAME_WE)
    gsc_test(${name} ${script} $<TARGET_FILE:gsc>)
endforeach()

# Each of these takes 4 seconds of CPU time or more. `ctest -LE slow` runs the rest.
set_tests_properties(test_compression test_decisions test_dependencies test_install test_kill
    test_methods test_own_data test_report test_resume test_run test_shared_pass test_sweep
    test_tuning PROPERTIES LABELS slow)

add_subdirectory(fuzz)
