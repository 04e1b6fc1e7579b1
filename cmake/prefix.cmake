# Rewrites the neutral prefix, in the text that a variable holds, to that of one dimension.
function(carom_rewrite_prefix variable dimension)
    string(REPLACE "crmd_" "crm${dimension}_" rewritten "${${variable}}")
    string(REPLACE "CRMD_" "CRM${dimension}_" rewritten "${rewritten}")
    set(${variable} "${rewritten}" PARENT_SCOPE)
endfunction()

# Writes the text that a variable holds for one dimension and its public header, unless the file already has that.
function(carom_write_specialised path variable dimension)
    string(REGEX REPLACE "#include \"carom/(carom|common|types)\\.h\"" "#include <carom${dimension}d.h>" specialised
                         "${${variable}}")
    carom_rewrite_prefix(specialised ${dimension})
    set(previous "")
    if(EXISTS "${path}")
        file(READ "${path}" previous)
    endif()
    if(NOT "${previous}" STREQUAL "${specialised}")
        file(WRITE "${path}" "${specialised}")
    endif()
endfunction()
