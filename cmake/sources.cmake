# gsc_sources(RESULT FOLDER...) lists the C files of those folders of src/.
#
# Only files named *_avx2.c and *_avx512.c are compiled for those instruction sets, and their code
# is reached through tables chosen at run time, so one binary runs on any x86-64.
function(gsc_sources result)
    list(TRANSFORM ARGN REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/\\0/*.c")
    file(GLOB files CONFIGURE_DEPENDS ${ARGN})
    if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
        list(FILTER files EXCLUDE REGEX "_avx(2|512)\\.c$")
    endif()
    foreach(file IN LISTS files)
        if(file MATCHES "_avx2\\.c$")
            set_property(SOURCE ${file} PROPERTY COMPILE_OPTIONS
                         -mavx2 -mfma -ffp-contract=fast)
        elseif(file MATCHES "_avx512\\.c$")
            set_property(SOURCE ${file} PROPERTY COMPILE_OPTIONS
                         -mavx512f -mavx512dq -mavx512bw -mavx512vl -mfma -ffp-contract=fast
                         -mprefer-vector-width=512)
            if(file MATCHES "_vnni_")
                set_property(SOURCE ${file} APPEND PROPERTY COMPILE_OPTIONS -mavx512vnni)
            endif()
        elseif(file MATCHES "/stb\\.c$") # its JPEG writer shifts bits out of a signed int
            set_property(SOURCE ${file} PROPERTY COMPILE_OPTIONS -fwrapv)
        endif()
    endforeach()
    set(${result} ${files} PARENT_SCOPE)
endfunction()
