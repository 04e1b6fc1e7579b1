# Defines carom::import, which reads levels: see docs/levels.md.
find_package(EXPAT REQUIRED)
find_package(Iconv REQUIRED)
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

add_library(carom_import STATIC c_text.c cells.c coverage.c csv.c custom_types.c document.c grid.c ldtk.c ldtk_tiles.c
                                level.c mask.c model.c object.c outline.c polygon.c report.c scene_writer.c
                                source_writer.c template.c tiled.c tileset.c tiny_writer.c traits.c xml.c)
add_library(carom::import ALIAS carom_import)
target_include_directories(carom_import PUBLIC include)
target_include_directories(carom_import SYSTEM PRIVATE "${ZSTD_INCLUDE_DIR}")
target_link_libraries(carom_import PUBLIC carom::carom2d PRIVATE carom_scene EXPAT::EXPAT Iconv::Iconv
                                                                 ZLIB::ZLIB "${ZSTD_LIBRARY}")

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
