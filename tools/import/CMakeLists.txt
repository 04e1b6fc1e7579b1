# Defines carom::import, which reads levels and models: see docs/levels.md and docs/models.md.
find_package(EXPAT REQUIRED)
find_package(Iconv REQUIRED)
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

add_library(carom_import STATIC c_text.c cells.c coverage.c csv.c custom_types.c document.c grid.c ldtk.c ldtk_tiles.c
                                level.c mask.c model.c object.c outline.c polygon.c report.c scene_writer.c
                                source_writer.c template.c tiled.c tileset.c tiny_writer.c traits.c xml.c)
file(GLOB model_sources CONFIGURE_DEPENDS models/*.c)
find_path(ASSIMP_INCLUDE_DIR assimp/cimport.h)
find_library(ASSIMP_LIBRARY assimp)
if(ASSIMP_INCLUDE_DIR AND ASSIMP_LIBRARY)
    list(FILTER model_sources EXCLUDE REGEX "/no_assimp\\.c$")
    target_include_directories(carom_import SYSTEM PRIVATE "${ASSIMP_INCLUDE_DIR}")
    target_link_libraries(carom_import PRIVATE "${ASSIMP_LIBRARY}")
else()
    list(FILTER model_sources EXCLUDE REGEX "/assimp\\.c$")
    message(NOTICE "Assimp was not found, so this build will not read 3D models.")
endif()
target_sources(carom_import PRIVATE ${model_sources})
add_library(carom::import ALIAS carom_import)
target_include_directories(carom_import PUBLIC include)
target_include_directories(carom_import SYSTEM PRIVATE "${ZSTD_INCLUDE_DIR}")
target_link_libraries(carom_import PUBLIC carom::carom2d carom::carom3d
                      PRIVATE carom_scene EXPAT::EXPAT Iconv::Iconv ZLIB::ZLIB "${ZSTD_LIBRARY}")

if(CAROM_FUZZ_LEVELS) # see tests/fuzz/fuzz-levels
    set(checks -gline-tables-only -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    foreach(library carom2d carom_scene carom_import)
        target_compile_options(${library} PRIVATE ${checks})
    endforeach()
    target_compile_options(carom_import PRIVATE -O1 -fsanitize=fuzzer-no-link)
    target_compile_definitions(carom_import PUBLIC FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
    add_executable(carom_fuzz_levels "${PROJECT_SOURCE_DIR}/tests/fuzz/levels.c")
    target_link_libraries(carom_fuzz_levels PRIVATE carom_import carom_scene -fsanitize=fuzzer ${checks})
    set_target_properties(carom_fuzz_levels PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()
