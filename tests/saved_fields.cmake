# Checks that no member of a world's records has been forgotten by saved worlds or by snapshots. C cannot list a struct's
# members, so this reads the sources. What is declared in a list, such as CRMD_BODY_COLUMNS, is copied by construction.
cmake_minimum_required(VERSION 3.21)
get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)

# Joins the files that contain `wanted`, and each macro's lines. Semicolons and brackets would be taken for list syntax.
function(read_sources result wanted)
    list(TRANSFORM ARGN PREPEND "${root}/")
    file(GLOB_RECURSE files ${ARGN})
    list(FILTER files EXCLUDE REGEX "/src/tiny/")
    set(all "")
    foreach(file IN LISTS files)
        file(READ "${file}" text)
        if(text MATCHES "${wanted}")
            string(APPEND all "${text}")
        endif()
    endforeach()
    string(REPLACE "\\\n" " " all "${all}")
    string(REPLACE ";" "@" all "${all}")
    string(REGEX REPLACE "\\[[^]\n]*\\]" "" all "${all}")
    set(${result} "${all}" PARENT_SCOPE)
endfunction()

# The names of a struct's members in either dimension: those that are written out, and the state in its lists.
function(members_of written listed type)
    string(REGEX MATCHALL "struct ${type} {[^}]*}" bodies "${structs}")
    if(NOT bodies)
        message(SEND_ERROR "${type} is described for saving or copying, but is no struct")
    endif()
    string(REGEX MATCHALL "[a-z_0-9]+[,@]" names "${bodies}")
    list(TRANSFORM names REPLACE "[,@]" "")
    set(${written} "${names}" PARENT_SCOPE)

    set(state "")
    string(REGEX MATCHALL "CRMD_[A-Z]+_(COLUMNS|ARRAYS)" lists "${bodies}")
    foreach(name IN LISTS lists)
        string(REGEX MATCH "#define ${name}[^;]*" definition "${definitions}")
        string(REGEX MATCHALL " STATE\\([a-z_0-9]+, [a-z_0-9]+" entries "${definition}")
        list(TRANSFORM entries REPLACE ".* " "")
        list(APPEND state ${entries})
    endforeach()
    set(${listed} "${state}" PARENT_SCOPE)
endfunction()

read_sources(saving "CRM_END" "src/*.[ch]")
read_sources(declarations "struct crm[a-z_0-9]+ {" "src/*.h" "include/carom/*.h")
string(REGEX REPLACE "//[^\n]*" "" declarations "${declarations}${saving}")
string(REGEX MATCHALL "#define CRMD_[A-Z]+_(COLUMNS|ARRAYS)[^\n]*" definitions "${declarations}")
string(REGEX REPLACE "union {([^}]*)}@" "\\1" declarations "${declarations}")
string(REGEX MATCHALL "struct crm[a-z_0-9]+ {[^}]*}" structs "${declarations}")

# A record with a layout has each member as a field, or among those that its CRM_END lists. "*" is a whole value.
string(REGEX MATCHALL "CRM_END\\([a-z_0-9]+,[ \n]+\"[^)]*\\)" ends "${saving}")
foreach(end IN LISTS ends)
    string(REGEX MATCH "^CRM_END\\(([a-z_0-9]+)" type "${end}")
    set(type "${CMAKE_MATCH_1}")
    if(end MATCHES "\\*" OR NOT type MATCHES "^crm")
        continue()
    endif()
    string(REGEX MATCHALL "CRM_END\\(${type},[^)]*\\)|CRM_(KEPT|CACHED|CHOICE|FLAG|NESTED)\\(${type},[ \n]+[a-z_0-9]+,"
           known "${saving}")
    members_of(written listed ${type})
    foreach(member IN LISTS written listed)
        if(NOT known MATCHES "[ \"]${member}[ \",]")
            message(SEND_ERROR "${type}.${member} is not saved: add it to its layout, as a field or in CRM_END")
        endif()
    endforeach()
endforeach()

# A struct that holds arrays is copied member by member, so the code that copies must name those outside its lists.
read_sources(copying "" src/base/copier.c src/serialize/copy.c "src/[23]d/serialize/*.c" src/features/hooks.c)
string(REGEX MATCH "#define CRMD_JOINT_COLUMNS[^;]*" joint_columns "${definitions}") # its struct spells them out
string(APPEND copying "${joint_columns}")
foreach(type crmd_world crmd_body_table crmd_shape_table crmd_pair_table crmd_contact_table crmd_joint_table
             crmd_force_table crmd_terrain crmd_facet_mesh crmd_field crmd_tree crmd_rigs crmd_particle_sets
             crmd_characters crmd_labels crm_slots)
    members_of(written listed ${type})
    foreach(member IN LISTS written)
        if(NOT copying MATCHES "[^a-z_]${member}[^a-z_]")
            message(SEND_ERROR "${type}.${member} is not copied: see src/serialize/copy.c, and save it too")
        endif()
    endforeach()
endforeach()
