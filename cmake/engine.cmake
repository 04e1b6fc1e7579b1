# Defines the libraries carom::carom2d and carom::carom3d, and the targets that generate the single headers.
include(CheckCCompilerFlag)

file(GLOB_RECURSE carom_public_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/*.h")
file(GLOB_RECURSE carom_source_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/*.[ch]")
list(FILTER carom_source_files EXCLUDE REGEX "/src/tiny/[^/]+$")
set(carom_generator "${PROJECT_SOURCE_DIR}/cmake/amalgamate.cmake")

function(carom_generate output dimension part)
    set(inputs ${carom_public_files})
    if(NOT part STREQUAL "public")
        list(APPEND inputs ${carom_source_files})
    endif()
    if(part STREQUAL "whole")
        list(APPEND inputs "${PROJECT_SOURCE_DIR}/cmake/banner.txt" "${PROJECT_SOURCE_DIR}/LICENSE")
    endif()
    math(EXPR other "5 - ${dimension}")
    list(FILTER inputs EXCLUDE REGEX "/${other}d/[^/]+$")
    add_custom_command(
        OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" -DDIMENSION=${dimension} -DPART=${part} "-DOUTPUT=${output}" -P "${carom_generator}"
        DEPENDS ${inputs} "${carom_generator}" "${PROJECT_SOURCE_DIR}/cmake/prefix.cmake"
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

foreach(dimension 2 3)
    set(name carom${dimension}d)
    # The public half is a file of its own, so that an edit to the engine recompiles nothing that only uses it.
    set(header "${PROJECT_BINARY_DIR}/include/${name}.h")
    set(source "${PROJECT_BINARY_DIR}/${dimension}d/${name}.c")
    carom_generate("${header}" ${dimension} public)
    carom_generate("${source}" ${dimension} library)
    carom_generate("${PROJECT_BINARY_DIR}/single/${name}.h" ${dimension} whole)

    add_library(${name} "${source}" "${header}")
    add_library(carom::${name} ALIAS ${name})
    target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>")
    target_compile_features(${name} PRIVATE c_std_11)
    target_compile_options(${name} PRIVATE ${CAROM_WARNINGS})
    target_link_libraries(${name} PRIVATE $<BUILD_INTERFACE:carom_engine_options> ${carom_system_libraries})
    # All but the public functions are static, so exporting everything exports only those.
    set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET default WINDOWS_EXPORT_ALL_SYMBOLS ON
                          VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    if(CAROM_ASSERTIONS)
        target_compile_definitions(${name} PRIVATE CAROM_ASSERTIONS)
        add_library(${name}_checked ALIAS ${name})
    else() # the tests always have assertions
        add_library(${name}_checked STATIC EXCLUDE_FROM_ALL "${source}")
        add_dependencies(${name}_checked ${name})
        target_include_directories(${name}_checked PUBLIC "${PROJECT_BINARY_DIR}/include")
        target_compile_definitions(${name}_checked PRIVATE CAROM_ASSERTIONS)
        target_compile_options(${name}_checked PRIVATE ${CAROM_WARNINGS})
        target_link_libraries(${name}_checked PRIVATE carom_engine_options)
    endif()
    if(NOT CAROM_INSTALL) # a game pays only for the dimension that it links
        set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endforeach()

# What `make dist` would write now.
add_custom_target(carom_single_headers DEPENDS "${PROJECT_BINARY_DIR}/single/carom2d.h"
                                               "${PROJECT_BINARY_DIR}/single/carom3d.h")
