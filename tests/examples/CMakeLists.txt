# The examples, each linked with a puppet that works its controls. `run` builds this.
cmake_minimum_required(VERSION 3.21)
project(carom_example_tests LANGUAGES C)

# They run on the libraries in the folder LIBRARIES, which come first when they are linked. So their own copy of the
# engine has only to compile, and need not be optimised.
link_libraries("${LIBRARIES}/libcarom2d.a" "${LIBRARIES}/libcarom3d.a")
add_subdirectory(../../examples examples)
target_compile_options(engine PRIVATE -O0)

function(wrap target puppet)
    list(TRANSFORM ARGN PREPEND "LINKER:--wrap=")
    target_sources(${target} PRIVATE ${puppet})
    target_link_options(${target} PRIVATE ${ARGN})
endfunction()

foreach(name hello_2d hello_3d rollback aiming car smash fruit pinball quarry yard)
    wrap(${name} puppet.c EndDrawing WindowShouldClose SetTargetFPS GetFrameTime IsKeyDown IsKeyPressed
         IsMouseButtonPressed GetMousePosition)
endforeach()
wrap(sdl2 puppet_sdl2.c SDL_GetTicks SDL_RenderPresent)
