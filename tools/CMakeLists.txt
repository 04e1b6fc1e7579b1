# The command line and the libraries that it is made of.
find_path(JANSSON_INCLUDE_DIR jansson.h REQUIRED)
find_library(JANSSON_LIBRARY jansson REQUIRED)
find_package(ZLIB REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)

# The C++ needs none of its runtime library, so programs are still linked as C.
enable_language(CXX)
set(CMAKE_CXX_LINKER_PREFERENCE_PROPAGATES OFF)
set(CMAKE_CXX_IMPLICIT_LINK_LIBRARIES "")
set(CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES "")
add_library(carom_text STATIC scene/text.cpp scene/value.cpp import/json_tree.cpp)
target_compile_features(carom_text PRIVATE cxx_std_11)
target_compile_options(carom_text PRIVATE ${CAROM_WARNINGS} -O2 -fno-exceptions -fno-rtti -fno-threadsafe-statics)
target_include_directories(carom_text SYSTEM PRIVATE "${RAPIDJSON_INCLUDE_DIR}" "${JANSSON_INCLUDE_DIR}")
target_link_libraries(carom_text PRIVATE "${JANSSON_LIBRARY}")

add_compile_options(${CAROM_WARNINGS})
# MinGW's isfinite has a branch that takes a float, and warns about it for a double.
add_compile_options($<$<BOOL:${MINGW}>:-Wno-float-conversion>)
add_compile_definitions(_XOPEN_SOURCE=700)

set(system $<IF:$<BOOL:${WIN32}>,windows,posix>)
add_library(carom_system STATIC system/${system}.c)
target_include_directories(carom_system PUBLIC system)

add_library(carom_scene STATIC scene/scene.c scene/file.c scene/image.c scene/names.c scene/node.c
                              scene/png_check.c)
target_include_directories(carom_scene PUBLIC scene)
target_include_directories(carom_scene SYSTEM PUBLIC "${JANSSON_INCLUDE_DIR}" "${STB_INCLUDE_DIR}")
target_link_libraries(carom_scene PUBLIC carom_system carom_text "${JANSSON_LIBRARY}" ZLIB::ZLIB carom::carom2d
                                         carom::carom3d m)

add_library(carom_picture STATIC picture/camera.c picture/canvas.c picture/png.c picture/raster.c picture/trails.c)
target_include_directories(carom_picture PUBLIC picture)
target_link_libraries(carom_picture PUBLIC carom_scene)

add_subdirectory(import)

set(web "${PROJECT_SOURCE_DIR}/web")
file(GLOB replay_page_files CONFIGURE_DEPENDS "${web}/replay/*.*" "${web}/view/*.*")
add_custom_command(
    OUTPUT replay_page.c
    COMMAND "${CMAKE_COMMAND}" -DOUTPUT=replay_page.c -P "${web}/replay/embed.cmake"
    DEPENDS ${replay_page_files}
    VERBATIM)

add_executable(carom carom/main.c carom/options.c carom/output.c carom/progress.c carom/csv.c carom/summary.c)
target_sources(carom PRIVATE carom/quantity.c carom/sheet.c carom/solve.c carom/import.c)
target_sources(carom PRIVATE carom/reel.c view/numbers.c replay_page.c)
target_sources(carom PRIVATE carom/destination_${system}.c carom/process_${system}.c)
target_link_options(carom PRIVATE $<$<BOOL:${MINGW}>:-municode>)
target_include_directories(carom PRIVATE view)
target_link_libraries(carom PRIVATE carom_import carom_picture carom_scene)
set_target_properties(carom PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

foreach(dimension 2 3)
    carom_specialise(scene ${dimension} scene/build.h scene/build.c scene/parts.h scene/body.c scene/shape.c
                     scene/character.c scene/joint.c scene/place.c scene/ragdoll.c scene/rig.c scene/${dimension}d/keys.c
                     scene/forces.h scene/forces.c scene/material.c scene/vehicle.c
                     scene/shape.h scene/pieces.c scene/tiles.c scene/${dimension}d/ground.c)
    carom_specialise(picture ${dimension} picture/figures.h picture/figures.c picture/picture.h picture/picture.c
                     picture/framing.h picture/framing.c picture/weather.h picture/weather.c view/landmarks.h)
    carom_specialise(command ${dimension} carom/aim.c carom/run.c carom/saved.h carom/saved.c carom/tables.h carom/tables.c
                     carom/replay.h carom/replay.c view/view.h view/frame.c view/model.c view/tracks.h view/tracks.c)
    target_sources(carom_scene PRIVATE ${scene})
    target_sources(carom_picture PRIVATE ${picture})
    target_sources(carom PRIVATE ${command})
    # A file's own include path comes before its target's, so this finds the copies of the libraries' headers.
    set(copies "${PROJECT_BINARY_DIR}/${dimension}d/tools")
    set_property(SOURCE ${command} APPEND PROPERTY INCLUDE_DIRECTORIES "${copies}/scene" "${copies}/picture")
endforeach()
