# The law tests; see docs/laws.md. The target carom_laws builds them.

# The laws that hold, and so are checked by `make test`.
set(laws_that_hold 1,6,8)
set(laws_that_hold_without_joints 2,3,5)

# Links the faults of self_test/ into a second program, and tests that it finds them and writes files that show them.
function(carom_add_laws_self_test name dimension)
    set(wraps -Wl)
    foreach(function step destroy restore clone load)
        string(APPEND wraps ",--wrap=crm${dimension}_world_${function}")
    endforeach()
    carom_specialise(faults ${dimension} self_test/faults.c)
    add_library(${name}_faults STATIC ${faults})
    target_link_libraries(${name}_faults PUBLIC carom_test_options carom_api_${dimension}d)
    add_executable(${name}_faulty $<TARGET_OBJECTS:${name}_objects>)
    target_link_libraries(${name}_faulty PRIVATE ${name}_faults ${wraps})
    add_dependencies(carom_tests ${name}_faulty)

    set(compile "${CMAKE_C_COMPILER} ${CMAKE_C_FLAGS} -std=c11 -Wall -Wextra -Wno-missing-braces -Werror '-I${PROJECT_SOURCE_DIR}/dist'")
    set(libraries "'$<TARGET_FILE:${name}_faults>' '$<TARGET_FILE:carom${dimension}d_checked>' ${wraps} -lm -pthread")
    add_test(NAME ${name}_reproducers
             COMMAND "${CMAKE_COMMAND}" -E env "LAWS=$<TARGET_FILE:${name}_faulty>" "COMPILE=${compile}"
                     "LIBRARIES=${libraries}" "${CAROM_PYTHON}" -B
                     "${CMAKE_CURRENT_SOURCE_DIR}/self_test/test_reproducers.py")
    set_tests_properties(${name}_reproducers PROPERTIES LABELS laws TIMEOUT 600)
endfunction()

file(GLOB headers CONFIGURE_DEPENDS *.h checks/*.h features/*.h)
add_custom_target(carom_laws)
add_dependencies(carom_tests carom_laws)
foreach(dimension 2 3)
    set(name laws_${dimension}d)
    file(GLOB sources CONFIGURE_DEPENDS *.c checks/*.c features/*.c ${dimension}d/*.c)
    carom_specialise(copies ${dimension} ${headers})
    carom_specialise(sources ${dimension} ${sources})
    add_library(${name}_objects OBJECT ${sources})
    target_link_libraries(${name}_objects PUBLIC carom_test_options carom_api_${dimension}d)
    target_compile_definitions(${name}_objects PRIVATE _DEFAULT_SOURCE)
    add_executable(${name})
    target_link_libraries(${name} PRIVATE ${name}_objects)
    add_dependencies(carom_laws ${name})

    add_test(NAME ${name} COMMAND ${name} --laws ${laws_that_hold} --worlds 100 --jobs 1)
    add_test(NAME ${name}_without_joints
             COMMAND ${name} --laws ${laws_that_hold_without_joints} --without joints,rigs --worlds 100 --jobs 1)
    set_tests_properties(${name} ${name}_without_joints PROPERTIES LABELS laws TIMEOUT 600)

    carom_specialise(cost_sources ${dimension} cost/main.c cost/scaled_scene.c cost/scaled_scene.h)
    add_executable(cost_${dimension}d ${cost_sources})
    target_link_libraries(cost_${dimension}d PRIVATE carom_test_options carom_api_${dimension}d)
    add_dependencies(cost_${dimension}d ${name}_objects)
    add_dependencies(carom_laws cost_${dimension}d)
    add_test(NAME laws_cost_${dimension}d COMMAND cost_${dimension}d 1 4 30)
    set_tests_properties(laws_cost_${dimension}d PROPERTIES LABELS laws TIMEOUT 600)

    # The reproducers are built with the single headers, and with --wrap, which Apple's linker lacks.
    if(CAROM_HEADER_TESTS AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
        carom_add_laws_self_test(${name} ${dimension})
    endif()
endforeach()
