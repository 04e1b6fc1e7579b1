# The examples, each linked with a puppet that works its controls. `run` builds this.
cmake_minimum_required(VERSION 3.21)
project(carom_example_tests LANGUAGES C)

add_subdirectory(../../examples examples)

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
