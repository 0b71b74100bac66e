# Generates the pattern parser. Its header is tree-sitter's own code, so the result stays in the build folder.

# scripts/setup installs the command under tools/ when PATH has none.
find_program(STREW_TREE_SITTER tree-sitter
    HINTS "${PROJECT_BINARY_DIR}/tools/conda/bin" "${PROJECT_BINARY_DIR}/tools/npm/node_modules/.bin")
if(NOT STREW_TREE_SITTER)
    message(FATAL_ERROR "The tree-sitter command is missing; run scripts/setup, or put version 0.26 on PATH")
endif()

# ABI 14 is the newest that Debian's tree-sitter 0.20 loads.
set(parser_folder "${PROJECT_BINARY_DIR}/parser")
add_custom_command(
    OUTPUT "${parser_folder}/parser.c"
    COMMAND "${STREW_TREE_SITTER}" generate --abi 14 --js-runtime native -o "${parser_folder}"
        "${PROJECT_SOURCE_DIR}/grammar/grammar.js"
    DEPENDS "${PROJECT_SOURCE_DIR}/grammar/grammar.js"
    VERBATIM)

# A target of its own, since generated code does not meet Strew's warnings.
add_library(strew_parser OBJECT "${parser_folder}/parser.c")
target_include_directories(strew_parser PRIVATE "${parser_folder}")
target_compile_definitions(strew_parser PRIVATE TREE_SITTER_HIDE_SYMBOLS)
