# Joins the engine's sources into one file for one dimension.
#
#     cmake -DDIMENSION=2|3 -DPART=whole|public|includes -DOUTPUT=FILE [-DCHECK=ON] -P amalgamate.cmake
#
# `whole` is the header that ships. `public` is its declarations, with #line directives so that compilers name the real
# sources. `includes` is a C file that includes every module as it stands, for tools that want one translation unit.
# CHECK compares with OUTPUT instead of writing it.
#
# Source text is only ever held in quoted variables and passed to functions. Lists and macros would reinterpret its
# semicolons, brackets and backslashes.
cmake_minimum_required(VERSION 3.16)
include("${CMAKE_CURRENT_LIST_DIR}/avx2_copy.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/prefix.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/sources.cmake")
set(root "${carom_root}")

if(NOT DIMENSION MATCHES "^[23]$" OR NOT PART MATCHES "^(whole|public|includes)$" OR NOT OUTPUT)
    message(FATAL_ERROR "amalgamate.cmake needs -DDIMENSION=2|3 -DPART=whole|public|includes -DOUTPUT=FILE")
endif()

# Files that both headers carry, of which a translation unit must see only one copy.
set(shared_files "^(include/carom/(common|clock|units|materials|problems|driving)\\.h|src/base/.*|src/math/roots\\..)$")
# These push and pop compiler state around each implementation, so both copies must take effect.
set(repeated_files "^src/base/strict_(begin|end)\\.h$")

function(resolve_include result name includer)
    get_filename_component(beside "${includer}" DIRECTORY)
    foreach(folder src src/${DIMENSION}d "${beside}" include include/carom/${DIMENSION}d)
        if(EXISTS "${root}/${folder}/${name}")
            get_filename_component(path "${root}/${folder}/${name}" ABSOLUTE)
            file(RELATIVE_PATH path "${root}" "${path}")
            set(${result} "${path}" PARENT_SCOPE)
            return()
        endif()
    endforeach()
    message(FATAL_ERROR "${includer} includes \"${name}\", which does not exist")
endfunction()

function(line_directive result path line)
    set(${result} "" PARENT_SCOPE)
    if(NOT PART STREQUAL "whole")
        set(${result} "#line ${line} \"${root}/${path}\"\n" PARENT_SCOPE)
    endif()
endfunction()

# Gives the text of a file with its quoted includes inlined, or nothing if it has been given before.
function(inline_file result path)
    get_property(seen GLOBAL PROPERTY "seen ${path}")
    if(seen AND NOT path MATCHES "${repeated_files}")
        set(${result} "" PARENT_SCOPE)
        return()
    endif()
    set_property(GLOBAL PROPERTY "seen ${path}" TRUE)

    file(READ "${root}/${path}" rest)
    string(REPLACE "#pragma once\n" "\n" rest "${rest}")
    line_directive(text "${path}" 1)
    set(line 1)
    while(rest MATCHES "(^|\n)(# *include \"([^\"]+)\"[^\n]*\n)")
        set(directive "${CMAKE_MATCH_2}")
        resolve_include(included "${CMAKE_MATCH_3}" "${path}")
        string(FIND "\n${rest}" "\n${directive}" start)
        string(LENGTH "${directive}" length)
        math(EXPR end "${start} + ${length}")
        string(SUBSTRING "${rest}" 0 ${start} before)
        string(SUBSTRING "${rest}" ${end} -1 rest)

        string(REGEX REPLACE "[^\n]+" "" newlines "${before}")
        string(LENGTH "${newlines}" lines)
        math(EXPR line "${line} + ${lines} + 1")
        inline_file(inner "${included}")
        line_directive(resume "${path}" ${line})
        string(APPEND text "${before}${inner}${resume}")
    endwhile()
    string(APPEND text "${rest}")

    if(path MATCHES "${shared_files}" AND NOT path MATCHES "${repeated_files}")
        string(REGEX REPLACE "^(include/carom|src)/" "" guard "${path}")
        string(MAKE_C_IDENTIFIER "CRM_${guard}" guard)
        string(TOUPPER "${guard}" guard)
        set(text "#ifndef ${guard}\n#define ${guard}\n${text}#endif // ${guard}\n")
    endif()
    set(${result} "${text}\n" PARENT_SCOPE)
endfunction()

function(banner result)
    file(READ "${root}/cmake/banner.txt" text)
    file(READ "${root}/LICENSE" licence)
    string(CONFIGURE "${text}" text @ONLY)
    string(REGEX REPLACE "([^\n]*)\n" "// \\1\n" text "${text}\n${licence}")
    string(REPLACE "// \n" "//\n" text "${text}")
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

set(guard "CAROM${DIMENSION}D")
inline_file(public include/carom/carom.h)
set(public "#ifndef ${guard}_H\n#define ${guard}_H\n\n${public}#endif // ${guard}_H\n")

carom_list_sources(modules ${DIMENSION} "*.c")
set(implementation_files src/base/strict_begin.h ${modules})

if(PART STREQUAL "public")
    set(text "${public}")
elseif(PART STREQUAL "includes")
    set(text "#define CRM_ONE_UNIT\n")
    foreach(file IN LISTS implementation_files)
        string(APPEND text "#include \"${root}/${file}\" // NOLINT(bugprone-suspicious-include)\n")
    endforeach()
    carom_avx2_copy(avx2_copy avx2_includes ${DIMENSION})
    string(APPEND text "${avx2_copy}#include \"${root}/src/base/strict_end.h\"\n")
else()
    set(implementation "#define CRM_ONE_UNIT\n")
    foreach(file IN LISTS implementation_files)
        inline_file(module "${file}")
        string(APPEND implementation "${module}")
    endforeach()
    carom_avx2_copy(avx2_copy avx2_includes ${DIMENSION})
    inline_file(strict_end src/base/strict_end.h)
    string(APPEND implementation "${avx2_copy}\n${strict_end}")
    banner(text)
    string(APPEND text "\n${public}\n#if defined(CAROM_IMPLEMENTATION) && !defined(${guard}_IMPLEMENTED)\n"
           "#define ${guard}_IMPLEMENTED\n\n${implementation}#endif // CAROM_IMPLEMENTATION\n")
    string(REGEX REPLACE "\n\n\n+" "\n\n" text "${text}")
endif()
if(NOT PART STREQUAL "includes")
    carom_rewrite_prefix(text ${DIMENSION})
endif()

if(NOT CHECK)
    file(WRITE "${OUTPUT}" "${text}")
    return()
endif()
if(EXISTS "${OUTPUT}")
    file(READ "${OUTPUT}" committed)
endif()
if(NOT "${committed}" STREQUAL "${text}")
    message(FATAL_ERROR "${OUTPUT} does not match the sources. Run `make dist` and commit the result.")
endif()
