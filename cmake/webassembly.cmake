# Lays out webassembly/ in the build folder: an npm package with the JavaScript binding and the command for Node.js.
set(webassembly_folder "${PROJECT_BINARY_DIR}/webassembly")
set(webassembly_source "${PROJECT_SOURCE_DIR}/bindings/webassembly")
set(link_options -sALLOW_MEMORY_GROWTH=1 -sTOTAL_STACK=2097152 -sWASM_BIGINT=1 -sSINGLE_FILE=1
    -sNODEJS_CATCH_EXIT=0 -sNODEJS_CATCH_REJECTION=0)

# Only the C++ driver links the runtime that meshoptimizer needs.
set_target_properties(strew_command PROPERTIES
    SUFFIX .cjs LINKER_LANGUAGE CXX RUNTIME_OUTPUT_DIRECTORY "${webassembly_folder}")
target_link_options(strew_command PRIVATE ${link_options} -sENVIRONMENT=node -sNODERAWFS=1 -sEXIT_RUNTIME=1)

# The binding calls each function that its C file defines, and these.
file(READ "${webassembly_source}/glue.h" declarations)
string(REGEX MATCHALL "glue_[a-z_]+\\(" functions "${declarations}")
list(TRANSFORM functions REPLACE "\\(" "")
list(APPEND functions malloc free strew_version strew_text_free strew_diagnostics_create strew_diagnostic_count
    strew_diagnostics_free strew_ruleset_free strew_level_free strew_level_hash strew_entity_json strew_data_name
    strew_ruleset_edits_path)
list(TRANSFORM functions PREPEND _)
list(JOIN functions "," functions)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${webassembly_source}/glue.h")

add_executable(strew_module "${webassembly_source}/glue.c")
set_target_properties(strew_module PROPERTIES
    OUTPUT_NAME core SUFFIX .mjs LINKER_LANGUAGE CXX RUNTIME_OUTPUT_DIRECTORY "${webassembly_folder}")
strew_set_compiler_options(strew_module)
target_link_libraries(strew_module PRIVATE strew::strew)
# Built for the web, it reaches for nothing of Node's, so one file serves pages, workers, bundlers and Node.js.
target_link_options(strew_module PRIVATE ${link_options} --no-entry -sENVIRONMENT=web,worker -sMODULARIZE=1
    -sEXPORT_ES6=1 -sFORCE_FILESYSTEM=1 -sEXPORTED_FUNCTIONS=${functions} -sEXPORTED_RUNTIME_METHODS=FS,UTF8ToString)

configure_file("${webassembly_source}/package.json.in" "${webassembly_folder}/package.json" @ONLY)
foreach(name edits.mjs level.mjs strew.mjs strew.d.ts)
    configure_file("${webassembly_source}/${name}" "${webassembly_folder}/${name}" COPYONLY)
endforeach()
