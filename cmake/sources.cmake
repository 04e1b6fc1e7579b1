# The engine's folders, each of which may use only those before it, and the files that are in them.
set(carom_layers base math geometry world collision dynamics features serialize api extras)
get_filename_component(carom_root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)

# carom_list_sources(<result> <2|3> <pattern> [CONFIGURE_DEPENDS]): paths from the project's root, layer by layer.
function(carom_list_sources result dimension pattern)
    set(all "")
    foreach(layer IN LISTS carom_layers)
        file(GLOB_RECURSE found RELATIVE "${carom_root}" ${ARGN} "${carom_root}/src/${layer}/${pattern}"
             "${carom_root}/src/${dimension}d/${layer}/${pattern}")
        list(APPEND all ${found})
    endforeach()
    set(${result} "${all}" PARENT_SCOPE)
endfunction()

# The name that a source is included by, which is the same in both dimensions.
function(carom_include_name result path)
    string(REGEX REPLACE "^src/([23]d/)?" "" name "${path}")
    set(${result} "${name}" PARENT_SCOPE)
endfunction()
