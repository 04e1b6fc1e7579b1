# The examples, as a project of their own: cmake -S examples -B build/examples
cmake_minimum_required(VERSION 3.21)
project(carom_examples LANGUAGES C)

set(CAROM_DIST "${PROJECT_SOURCE_DIR}/../dist" CACHE PATH "The folder with carom2d.h and carom3d.h")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Debug, Release or RelWithDebInfo" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}")

find_package(Threads REQUIRED)
include_directories(SYSTEM "${CAROM_DIST}")
link_libraries(Threads::Threads $<$<BOOL:${UNIX}>:m>)

# Each implementation is compiled once. A program takes from the library only the one that it uses.
add_library(engine STATIC common/carom2d.c common/carom3d.c)

function(example name)
    add_executable(${name} ${ARGN})
    target_include_directories(${name} PRIVATE . common)
    target_link_libraries(${name} PRIVATE engine)
endfunction()

find_package(SDL2 CONFIG QUIET)
if(TARGET SDL2::SDL2)
    example(sdl2 sdl2.c)
    target_link_libraries(sdl2 PRIVATE $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main> SDL2::SDL2)
else()
    message(NOTICE "SDL2 was not found, so its example is left out. To get it: apt install libsdl2-dev, "
                   "brew install sdl2, or vcpkg install sdl2.")
endif()

# raylib's own CMake package comes first. `make install` and some distributions leave only a header and a library.
find_package(raylib CONFIG QUIET)
if(NOT TARGET raylib)
    find_path(RAYLIB_INCLUDE_DIR raylib.h)
    find_library(RAYLIB_LIBRARY raylib)
    if(NOT RAYLIB_INCLUDE_DIR OR NOT RAYLIB_LIBRARY)
        message(FATAL_ERROR [[
raylib was not found. The examples need it to draw. Install it with a package manager:
    brew install raylib
    vcpkg install raylib
    dnf install raylib-devel
    pacman -S raylib
or take a release from https://github.com/raysan5/raylib/releases. If it is not in a usual place, name its folder:
    CMAKE_PREFIX_PATH=/path/to/raylib make examples
]])
    endif()
    add_library(raylib INTERFACE IMPORTED)
    target_include_directories(raylib INTERFACE "${RAYLIB_INCLUDE_DIR}")
    target_link_libraries(raylib INTERFACE "${RAYLIB_LIBRARY}")
endif()

# What a static raylib may need, and does not always say.
set(raylib_and_system raylib ${CMAKE_DL_LIBS})
if(APPLE)
    list(APPEND raylib_and_system "-framework Cocoa" "-framework IOKit" "-framework OpenGL")
elseif(WIN32)
    list(APPEND raylib_and_system winmm)
else()
    foreach(name glfw X11)
        find_library(${name}_LIBRARY ${name})
        if(${name}_LIBRARY)
            list(APPEND raylib_and_system "${${name}_LIBRARY}")
        endif()
    endforeach()
    list(APPEND raylib_and_system m)
endif()

foreach(name hello_2d hello_3d rollback aiming car smash fruit)
    example(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE ${raylib_and_system})
endforeach()

add_library(arcade OBJECT common/arcade.c)
target_link_libraries(arcade PRIVATE raylib)
foreach(name pinball quarry yard)
    example(${name} ${name}/main.c ${name}/build.c ${name}/rules.c ${name}/view.c ${name}/script.c
            ${name}/report.c)
    target_link_libraries(${name} PRIVATE arcade ${raylib_and_system})
endforeach()
