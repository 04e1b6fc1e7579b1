# Compiles code that is written once with the neutral prefix against either dimension's library.
include("${CMAKE_CURRENT_LIST_DIR}/prefix.cmake")

# Copies are made while configuring, so any number of targets can share one without racing to write it.
function(carom_specialise_file result dimension source)
    get_filename_component(source "${source}" ABSOLUTE)
    file(RELATIVE_PATH relative "${PROJECT_SOURCE_DIR}" "${source}")
    set(copy "${PROJECT_BINARY_DIR}/${dimension}d/${relative}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")

    file(READ "${source}" text)
    set(text "#line 1 \"${source}\"\n${text}")
    carom_write_specialised("${copy}" text ${dimension})
    set(${result} "${copy}" PARENT_SCOPE)
endfunction()

# carom_specialise(<result> <2|3> <sources and headers>...)
#
# Sets <result> to copies in which crmd_ is that dimension's prefix and "carom/carom.h" its public header. A quoted
# include finds the copy of a header if there is one, and the original otherwise. The engine's headers are all there.
# The target that compiles them links carom::carom2d or carom::carom3d.
function(carom_specialise result dimension)
    set(tree "${PROJECT_BINARY_DIR}/${dimension}d")
    file(RELATIVE_PATH here "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")

    set(copies "")
    foreach(source IN LISTS ARGN)
        carom_specialise_file(copy ${dimension} "${source}")
        get_filename_component(source "${source}" ABSOLUTE)
        get_filename_component(beside "${source}" DIRECTORY)
        set_property(SOURCE "${copy}" PROPERTY INCLUDE_DIRECTORIES "${tree}/${here}" "${tree}/${here}/${dimension}d"
                     "${tree}/src" "${beside}" "${CMAKE_CURRENT_SOURCE_DIR}")
        list(APPEND copies "${copy}")
    endforeach()
    set(${result} "${copies}" PARENT_SCOPE)
endfunction()
