# Writes the solver a second time, for a build that chooses AVX2 at run time (src/base/avx2.h).
#
# Macros give another name to all that the copy defines. A header's enums, and its structs that hold no lanes, are left
# out, so both versions share them. A file that is missing from the list shows as a mismatch of types.
include("${CMAKE_CURRENT_LIST_DIR}/sources.cmake")

# Each name stands for a header and the module beside it, if there is one. A header comes after those that it includes.
set(carom_avx2_modules
    base/lanes math/vector_x8 math/rotation_x8 math/principal_inertia
    dynamics/contact_solver dynamics/contact_setup dynamics/integrate dynamics/restitution dynamics/turning
    dynamics/rolling dynamics/strain dynamics/coupling dynamics/impulse_limits
    dynamics/joints/jacobian_row dynamics/joints/angular_rows dynamics/joints/jacobian dynamics/joints/lane_jacobians
    dynamics/joints/articulated_inertia dynamics/joints/drives dynamics/joints/links dynamics/joints/joint_solver
    dynamics/joints/block_cholesky dynamics/joints/loop_solver dynamics/joints/joint_setup dynamics/joints/breaking
    dynamics/group_solver dynamics/solver)

# Stands for a semicolon, which would split CMake's lists.
set(carom_semicolon "@SEMICOLON@")

# Removes what both versions share from the header in `text`, and adds its other structs to `lane_types`.
function(carom_drop_shared_types)
    string(REGEX REPLACE "\n(typedef )?enum ([a-z_]+ )?{[^}]*}[ a-z_]*${carom_semicolon}" "" text "${text}")
    string(REGEX MATCHALL "\n(typedef )?struct [a-z0-9_]+ {[^}]*}[ a-z0-9_]*${carom_semicolon}" structs "${text}")
    foreach(struct IN LISTS structs)
        list(JOIN lane_types "|" any_lane_type)
        if(struct MATCHES "[ \n](${any_lane_type}) ")
            string(REGEX MATCH "crmd?_[a-z0-9_]+" name "${struct}")
            list(APPEND lane_types ${name})
        else()
            string(REPLACE "${struct}" "" text "${text}")
        endif()
    endforeach()
    set(text "${text}" PARENT_SCOPE)
    set(lane_types "${lane_types}" PARENT_SCOPE)
endfunction()

# Sets <result> to the functions, tables, types and enum constants that `text` defines outside any function.
function(carom_defined_names result)
    string(REGEX MATCHALL "\n[A-Za-z][^(={[\n]*[ *]crmd?_[a-z0-9_]+(\\(|\\[[^]]*\\]| =| {)" definitions "${text}")
    list(TRANSFORM definitions REPLACE "^[^(={[]*[ *](crmd?_[a-z0-9_]+)[[( ].*$" "\\1")
    string(REGEX MATCHALL "\n(typedef )?enum [^}]*}" enums "${text}")
    string(REGEX MATCHALL "[{,][ \n]*CRMD_[A-Z0-9_]+" constants "${enums}")
    list(TRANSFORM constants REPLACE "[{, \n]" "")
    set(${result} ${definitions} ${constants} PARENT_SCOPE)
endfunction()

# carom_avx2_copy(<result> <includes> <2|3>): the text of the copy, and the #include lines that must come before it.
function(carom_avx2_copy result includes_result dimension)
    set(lane_types crm_lanes)
    set(includes "#include \"dynamics/solver_dispatch.h\"")
    set(names "")
    set(code "")
    foreach(suffix h c)
        foreach(module IN LISTS carom_avx2_modules)
            file(GLOB path "${carom_root}/src/${module}.${suffix}" "${carom_root}/src/${dimension}d/${module}.${suffix}")
            if(NOT path)
                continue()
            endif()
            file(READ "${path}" text)
            string(REPLACE ";" "${carom_semicolon}" text "\n${text}")
            string(REGEX MATCHALL "#include [^\n]*" lines "${text}")
            list(APPEND includes "#include \"${module}.h\"" ${lines})
            string(REGEX REPLACE " *//[^\n]*|#include [^\n]*|#pragma once" "" text "${text}")
            string(REGEX REPLACE "\n\n+" "\n" text "${text}")
            if(suffix STREQUAL "h")
                carom_drop_shared_types()
            endif()
            carom_defined_names(defined)
            list(APPEND names ${defined})
            string(REPLACE "CRM_INTERNAL" "CRM_SHARED" text "${text}")
            string(APPEND code "\n// ${module}.${suffix}${text}")
        endforeach()
    endforeach()
    string(REPLACE "${carom_semicolon}" ";" code "${code}")

    list(REMOVE_DUPLICATES names)
    set(renames "")
    set(restores "")
    foreach(name IN LISTS names)
        # The copy of a name with no dimension has one, since both single headers may be in one file.
        string(REGEX REPLACE "^crm_" "crmd_base_" renamed "${name}")
        string(APPEND renames "#define ${name} ${renamed}_avx2\n")
        string(APPEND restores "#undef ${name}\n")
    endforeach()

    list(REMOVE_DUPLICATES includes)
    list(REMOVE_ITEM includes "#include <immintrin.h>")
    list(JOIN includes "\n" includes)
    set(${includes_result} "${includes}\n" PARENT_SCOPE)
    string(CONCAT copy
           "// The solver again, for processors with AVX2.\n"
           "#if defined(CRM_AVX2_AT_RUN_TIME)\n#include <immintrin.h>\n"
           "#define CRM_AVX2_LANES\n${renames}CRM_AVX2_BEGIN\n${code}CRM_AVX2_END\n${restores}#undef CRM_AVX2_LANES\n\n"
           "bool crmd_run_solver_with_avx2(crmd_world *world) { return crmd_run_solver_avx2(world); }\n"
           "#endif // CRM_AVX2_AT_RUN_TIME\n")
    set(${result} "${copy}" PARENT_SCOPE)
endfunction()
