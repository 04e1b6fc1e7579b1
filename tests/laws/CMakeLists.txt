# The law tests; see docs/laws.md. The target carom_laws builds them.

# The laws that hold, and so are checked by `make test`.
set(laws_that_hold 1,8)

file(GLOB headers CONFIGURE_DEPENDS *.h checks/*.h features/*.h)
add_custom_target(carom_laws)
add_dependencies(carom_tests carom_laws)
foreach(dimension 2 3)
    set(name laws_${dimension}d)
    file(GLOB sources CONFIGURE_DEPENDS *.c checks/*.c features/*.c ${dimension}d/*.c)
    carom_specialise(copies ${dimension} ${headers})
    carom_specialise(sources ${dimension} ${sources})
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE carom_test_options carom_api_${dimension}d)
    target_compile_definitions(${name} PRIVATE _DEFAULT_SOURCE)
    add_dependencies(carom_laws ${name})

    add_test(NAME ${name} COMMAND ${name} --laws ${laws_that_hold} --worlds 150 --jobs 1)
    set_tests_properties(${name} PROPERTIES LABELS laws TIMEOUT 600)
endforeach()
