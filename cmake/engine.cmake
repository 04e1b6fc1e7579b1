# Defines the libraries carom::carom2d and carom::carom3d, and the targets that generate the single headers.
include(CheckCCompilerFlag)
include("${CMAKE_CURRENT_LIST_DIR}/sources.cmake")

file(GLOB_RECURSE carom_public_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/*.h")
set(carom_generator "${PROJECT_SOURCE_DIR}/cmake/amalgamate.cmake")
set(carom_scripts "${PROJECT_SOURCE_DIR}/cmake/prefix.cmake" "${PROJECT_SOURCE_DIR}/cmake/sources.cmake"
                  "${PROJECT_SOURCE_DIR}/cmake/avx2_copy.cmake")

# carom_generate(<output> <2|3> <public|whole> [other inputs]...)
function(carom_generate output dimension part)
    add_custom_command(
        OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" -DDIMENSION=${dimension} -DPART=${part} "-DOUTPUT=${output}" -P "${carom_generator}"
        DEPENDS ${carom_public_files} "${carom_generator}" ${carom_scripts} ${ARGN}
        VERBATIM)
endfunction()

# How the engine's source is compiled, whether into a library or into a test of its internals.
add_library(carom_engine_options INTERFACE)
if(CAROM_NATIVE AND NOT CMAKE_CROSSCOMPILING)
    check_c_compiler_flag(-march=native CAROM_HAS_MARCH_NATIVE)
    target_compile_options(carom_engine_options INTERFACE $<$<BOOL:${CAROM_HAS_MARCH_NATIVE}>:-march=native>)
endif()
if(CAROM_NO_SIMD)
    target_compile_definitions(carom_engine_options INTERFACE CAROM_NO_SIMD)
endif()
set(carom_system_libraries "")
if(CAROM_NO_THREADS)
    target_compile_definitions(carom_engine_options INTERFACE CAROM_NO_THREADS)
else()
    find_package(Threads REQUIRED)
    list(APPEND carom_system_libraries Threads::Threads)
endif()
if(UNIX)
    list(APPEND carom_system_libraries m)
endif()
target_link_libraries(carom_engine_options INTERFACE ${carom_system_libraries})

# Sets <result> to the copies of one dimension's modules, which the target carom2d_sources or carom3d_sources writes.
function(carom_copy_sources result dimension)
    set(folder "${PROJECT_BINARY_DIR}/${dimension}d/src")
    set(script "${PROJECT_SOURCE_DIR}/cmake/copy_sources.cmake")
    carom_list_sources(sources ${dimension} "*.[ch]" CONFIGURE_DEPENDS)
    set(copies "")
    foreach(source IN LISTS sources)
        carom_include_name(name "${source}")
        list(APPEND copies "${folder}/${name}")
    endforeach()
    list(APPEND copies "${folder}/dynamics/solver_avx2.c")
    list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/")
    add_custom_command(
        OUTPUT "${folder}.stamp"
        BYPRODUCTS ${copies}
        COMMAND "${CMAKE_COMMAND}" -DDIMENSION=${dimension} "-DOUTPUT=${folder}" -P "${script}"
        COMMAND "${CMAKE_COMMAND}" -E touch "${folder}.stamp"
        DEPENDS ${sources} "${script}" ${carom_scripts}
        COMMENT "Copying the ${dimension}D sources"
        VERBATIM)
    set(header "${PROJECT_BINARY_DIR}/include/carom${dimension}d.h")
    carom_generate("${header}" ${dimension} public)
    carom_generate("${PROJECT_BINARY_DIR}/single/carom${dimension}d.h" ${dimension} whole ${sources}
                   "${PROJECT_SOURCE_DIR}/cmake/banner.txt" "${PROJECT_SOURCE_DIR}/LICENSE")
    add_custom_target(carom${dimension}d_sources DEPENDS "${folder}.stamp" "${header}")
    list(FILTER copies INCLUDE REGEX "\\.c$")
    set(${result} "${copies}" PARENT_SCOPE)
endfunction()

# Sets up a library that is made of one dimension's modules.
function(carom_configure_engine name dimension)
    add_dependencies(${name} carom${dimension}d_sources)
    target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>"
                               PRIVATE "${PROJECT_BINARY_DIR}/${dimension}d/src")
    target_compile_features(${name} PRIVATE c_std_11)
    target_compile_options(${name} PRIVATE ${CAROM_WARNINGS})
    target_link_libraries(${name} PRIVATE $<BUILD_INTERFACE:carom_engine_options> ${carom_system_libraries})
    if(CAROM_UNITY_BUILD)
        set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    else()
        # The compiler's header of intrinsics takes longer to read than most modules do to compile.
        target_precompile_headers(${name} PRIVATE "${PROJECT_SOURCE_DIR}/cmake/intrinsics.h")
    endif()
endfunction()

foreach(dimension 2 3)
    set(name carom${dimension}d)
    carom_copy_sources(modules ${dimension})
    add_library(${name} ${modules})
    add_library(carom::${name} ALIAS ${name})
    carom_configure_engine(${name} ${dimension})
    # What modules offer each other is marked as hidden, so this exports only the public functions.
    set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET default WINDOWS_EXPORT_ALL_SYMBOLS ON
                          VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    if(NOT CAROM_INSTALL) # a game pays only for the dimension that it links
        set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
    if(CAROM_ASSERTIONS)
        target_compile_definitions(${name} PRIVATE CAROM_ASSERTIONS)
    endif()

    # The tests link a static engine, whose internal functions they can call.
    if((CAROM_ASSERTIONS OR NOT CAROM_TEST_ASSERTIONS) AND NOT BUILD_SHARED_LIBS)
        add_library(${name}_checked ALIAS ${name})
    elseif(CAROM_TOOLS)
        add_library(${name}_checked STATIC EXCLUDE_FROM_ALL ${modules})
        carom_configure_engine(${name}_checked ${dimension})
        target_compile_definitions(${name}_checked PRIVATE CAROM_ASSERTIONS)
    endif()
endforeach()

# What `make dist` would write now.
add_custom_target(carom_single_headers DEPENDS "${PROJECT_BINARY_DIR}/single/carom2d.h"
                                               "${PROJECT_BINARY_DIR}/single/carom3d.h")
