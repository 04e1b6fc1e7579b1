# The benchmark, with an adapter for each peer that is installed.
carom_specialise(carom_2d 2 engine_carom.c particles.c)
carom_specialise(carom_3d 3 engine_carom.c particles.c)
add_executable(carom_bench accuracy.c cars.c chart.c cloth.c games.c grids.c ground.c held_out.c main.c measure.c memory.c
               props.c quality.c rays.c report.c scaling.c scene.c snapshots.c trials.c workloads.c
               ${carom_2d} ${carom_3d})
set_target_properties(carom_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_compile_options(carom_bench PRIVATE ${CAROM_WARNINGS})
target_link_libraries(carom_bench PRIVATE carom::carom2d carom::carom3d m)

foreach(peer box2d box3d)
    find_package(${peer} CONFIG QUIET)
    if(TARGET ${peer}::${peer})
        find_package(Threads REQUIRED)
        string(TOUPPER ${peer} name)
        target_sources(carom_bench PRIVATE engine_${peer}.c)
        target_compile_definitions(carom_bench PRIVATE BENCH_HAS_${name})
        target_link_libraries(carom_bench PRIVATE ${peer}::${peer} Threads::Threads)
    endif()
endforeach()

# Jolt's fastest build is its Distribution one. Its package adds a profiler to whatever is built as Release, so only its
# adapter is built, in a library of its own, with the definitions that have no such condition.
find_package(Jolt CONFIG QUIET)
if(TARGET Jolt::Jolt)
    enable_language(CXX)
    get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
    string(GENEX_STRIP "${definitions}" definitions)
    add_library(bench_jolt STATIC engine_jolt.cpp)
    target_compile_features(bench_jolt PRIVATE cxx_std_17)
    target_compile_definitions(bench_jolt PRIVATE ${definitions} NDEBUG)
    target_compile_options(bench_jolt PRIVATE $<TARGET_PROPERTY:Jolt::Jolt,INTERFACE_COMPILE_OPTIONS> -fno-rtti)
    target_include_directories(bench_jolt SYSTEM PRIVATE $<TARGET_PROPERTY:Jolt::Jolt,INTERFACE_INCLUDE_DIRECTORIES>)
    target_link_libraries(bench_jolt PRIVATE carom::carom2d)
    target_compile_definitions(carom_bench PRIVATE BENCH_HAS_JOLT)
    target_link_libraries(carom_bench PRIVATE bench_jolt Jolt::Jolt)
endif()
