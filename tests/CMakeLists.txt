# Every test, under ctest. The target carom_tests builds them.
find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
find_program(CAROM_PYTHON python3)
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY OR NOT CAROM_PYTHON)
    add_custom_target(carom_tests COMMAND "${CMAKE_COMMAND}" -E echo "The tests need cmocka and Python 3."
                      COMMAND "${CMAKE_COMMAND}" -E false)
    return()
endif()
add_custom_target(carom_tests)

# tests/KIND/test_TOPIC.c becomes KIND_TOPIC_2d and KIND_TOPIC_3d. A topic that ends in _2d or _3d is built only once.
function(carom_add_cmocka_tests kind dimension)
    file(GLOB sources CONFIGURE_DEPENDS ${kind}/test_*.c)
    math(EXPR other "5 - ${dimension}")
    list(FILTER sources EXCLUDE REGEX "_${other}d\\.c$")
    foreach(source IN LISTS sources)
        get_filename_component(topic "${source}" NAME_WE)
        string(REGEX REPLACE "^test_|_${dimension}d$" "" topic "${topic}")
        set(name ${kind}_${topic}_${dimension}d)
        if(kind STREQUAL "api")
            carom_specialise(source ${dimension} "${source}")
        endif()
        add_executable(${name} "${source}")
        target_link_libraries(${name} PRIVATE carom_test_options carom_${kind}_${dimension}d)
        add_dependencies(carom_tests ${name})
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES LABELS ${kind} TIMEOUT 300)
    endforeach()
endfunction()

add_library(carom_test_options INTERFACE)
target_include_directories(carom_test_options SYSTEM INTERFACE "${CMOCKA_INCLUDE_DIR}")
target_link_libraries(carom_test_options INTERFACE "${CMOCKA_LIBRARY}" carom_engine_options)
target_compile_options(carom_test_options INTERFACE -Wall -Wextra -Wno-unused-function -ffp-contract=off
                                                    $<$<BOOL:${CAROM_WERROR}>:-Werror>)

file(GLOB api_headers CONFIGURE_DEPENDS api/*.h)
foreach(dimension 2 3)
    # Unit tests include the engine's sources as they stand, neutral prefix and all.
    add_library(carom_unit_${dimension}d INTERFACE)
    target_include_directories(carom_unit_${dimension}d INTERFACE ../include ../include/carom/${dimension}d ../src
                                                                  ../src/${dimension}d)
    target_compile_definitions(carom_unit_${dimension}d INTERFACE CAROM_ASSERTIONS)
    carom_add_cmocka_tests(unit ${dimension})

    add_library(carom_api_${dimension}d INTERFACE)
    target_link_libraries(carom_api_${dimension}d INTERFACE carom${dimension}d_checked)
    carom_specialise(copies ${dimension} ${api_headers})
    carom_add_cmocka_tests(api ${dimension})
endforeach()

option(CAROM_HEADER_TESTS "Test the single headers with every compiler that is installed" ON)
if(CAROM_HEADER_TESTS)
    add_subdirectory(header)
endif()

add_subdirectory(tiny)
add_subdirectory(levels)
add_subdirectory(docs)
add_subdirectory(fuzz)

add_test(NAME imports_point_one_way COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/imports.cmake")
add_test(NAME every_member_is_saved COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/saved_fields.cmake")

add_dependencies(carom_tests carom)
file(GLOB command_tests CONFIGURE_DEPENDS command/test_*.py)
foreach(script IN LISTS command_tests)
    get_filename_component(topic "${script}" NAME_WE)
    string(REGEX REPLACE "^test" "command" name "${topic}")
    add_test(NAME ${name} COMMAND "${CAROM_PYTHON}" -B "${script}")
    set_tests_properties(${name} PROPERTIES LABELS command TIMEOUT 300 ENVIRONMENT "CAROM=$<TARGET_FILE:carom>")
endforeach()
