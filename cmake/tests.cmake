# One program for each tests/*/*_test.c and each examples/*.c. All run from the root of the source tree.

strew_find(cmocka HEADER cmocka.h LIBRARY cmocka DEBIAN libcmocka-dev PACKAGE cmocka TARGETS cmocka::cmocka)

function(strew_add_test name source)
    add_executable(${name} ${source})
    strew_set_compiler_options(${name})
    target_link_libraries(${name} PRIVATE strew::strew)
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    # This is to catch a hang. The slowest test takes about a minute under the sanitizers.
    set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

file(GLOB examples CONFIGURE_DEPENDS examples/*.c)
foreach(source IN LISTS examples)
    cmake_path(GET source STEM name)
    strew_add_test(example_${name} "${source}")
endforeach()

set(scratch_folder "${PROJECT_BINARY_DIR}/scratch")
file(MAKE_DIRECTORY "${scratch_folder}")
add_library(strew_test_settings INTERFACE)
target_include_directories(strew_test_settings INTERFACE .)
target_link_libraries(strew_test_settings INTERFACE strew::strew strew_dependencies strew_cmocka)
target_compile_definitions(strew_test_settings INTERFACE
    STREW_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
    STREW_SCRATCH_FOLDER="${scratch_folder}"
    STREW_COMMAND="$<TARGET_FILE:strew_command>")

file(GLOB_RECURSE support_sources CONFIGURE_DEPENDS tests/support/*.c)
add_library(strew_test_support STATIC tests/test.h ${support_sources})
set_target_properties(strew_test_support PROPERTIES LINKER_LANGUAGE C)
strew_set_compiler_options(strew_test_support)
target_link_libraries(strew_test_support PUBLIC strew_test_settings)

file(GLOB tests CONFIGURE_DEPENDS tests/*/*_test.c)
foreach(source IN LISTS tests)
    cmake_path(GET source STEM name)
    strew_add_test(${name} "${source}")
    target_link_libraries(${name} PRIVATE strew_test_support)
endforeach()
# What it gives would take hours to cook if it were not refused.
set_tests_properties(limits_test PROPERTIES TIMEOUT 120)

# Two tests measure work in basic blocks, so they link a copy of geometry/ that counts them.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    file(GLOB_RECURSE geometry_sources CONFIGURE_DEPENDS geometry/*.c)
    add_library(strew_counted_geometry OBJECT ${geometry_sources})
    set_target_properties(strew_counted_geometry PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    strew_set_compiler_options(strew_counted_geometry)
    target_compile_options(strew_counted_geometry PRIVATE -fsanitize-coverage=trace-pc)
    target_link_libraries(strew_counted_geometry PRIVATE strew_test_settings)
    foreach(name shapes_test roof_geometry_test)
        target_link_libraries(${name} PRIVATE strew_counted_geometry)
        target_compile_definitions(${name} PRIVATE STREW_COUNTS_BLOCKS)
    endforeach()
endif()

add_executable(strew_bench bench/library.c)
strew_set_compiler_options(strew_bench)
target_link_libraries(strew_bench PRIVATE strew_test_settings)

add_executable(strew_fuzzer EXCLUDE_FROM_ALL tests/fuzz/fuzzer.c tests/support/readers.c)
strew_set_compiler_options(strew_fuzzer)
target_link_libraries(strew_fuzzer PRIVATE strew_test_settings)
target_link_options(strew_fuzzer PRIVATE -fsanitize=fuzzer LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)

# Dependencies that are compiled in would be wrapped too, and tree-sitter ends the program when memory runs out.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT STREW_DEPENDENCY_SOURCES)
    target_compile_definitions(memory_test PRIVATE STREW_WRAPS_ALLOCATION)
    target_link_options(memory_test PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free)
endif()
