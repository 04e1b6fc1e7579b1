# Optimises the engine alone, which is where the tests spend their time. The rest is quicker to compile as it is.
cmake_language(DEFER CALL target_compile_options carom2d PRIVATE -O1)
cmake_language(DEFER CALL target_compile_options carom3d PRIVATE -O1)
