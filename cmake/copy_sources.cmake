# Copies the engine's sources with the prefix of one dimension, so that a program can link both. Only what has changed
# is written. #line directives make compilers and debuggers name the real sources.
#
#     cmake -DDIMENSION=2|3 -DOUTPUT=FOLDER -P copy_sources.cmake
cmake_minimum_required(VERSION 3.16)
include("${CMAKE_CURRENT_LIST_DIR}/avx2_copy.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/prefix.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/sources.cmake")

carom_list_sources(sources ${DIMENSION} "*.[ch]")
file(GLOB_RECURSE leftovers "${OUTPUT}/*.[ch]")
foreach(source IN LISTS sources)
    carom_include_name(name "${source}")
    list(REMOVE_ITEM leftovers "${OUTPUT}/${name}")
    file(READ "${carom_root}/${source}" text)

    set(preamble "")
    if(name MATCHES "\\.c$")
        set(preamble "#include \"base/strict_begin.h\"\n")
    endif()
    # Both libraries hold the modules that have no dimension, so each gives their functions names of its own.
    string(REGEX MATCHALL "\nCRM_INTERNAL [^(]*[ *\n]crm_[a-z0-9_]+\\(" declarations "${text}")
    foreach(declaration IN LISTS declarations)
        string(REGEX MATCH "crm_([a-z0-9_]+)\\($" function "${declaration}")
        string(APPEND preamble "#define crm_${CMAKE_MATCH_1} crmd_base_${CMAKE_MATCH_1}\n")
    endforeach()

    set(text "${preamble}#line 1 \"${carom_root}/${source}\"\n${text}")
    carom_write_specialised("${OUTPUT}/${name}" text ${DIMENSION})
endforeach()

carom_avx2_copy(copy includes ${DIMENSION})
set(text "#include \"base/strict_begin.h\"\n${includes}\n${copy}")
carom_write_specialised("${OUTPUT}/dynamics/solver_avx2.c" text ${DIMENSION})
list(REMOVE_ITEM leftovers "${OUTPUT}/dynamics/solver_avx2.c")

if(leftovers)
    file(REMOVE ${leftovers})
endif()
