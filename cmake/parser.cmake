# Generates the pattern parser. Its header is tree-sitter's own code, so the result stays out of the repository. The
# source archive holds it in generated/, with the grammar that it came from.
set(grammar "${PROJECT_SOURCE_DIR}/grammar/grammar.js")
set(parser_folder "${PROJECT_SOURCE_DIR}/generated")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${grammar}")
execute_process(COMMAND "${CMAKE_COMMAND}" -E compare_files --ignore-eol "${grammar}" "${parser_folder}/grammar.js"
    RESULT_VARIABLE must_generate OUTPUT_QUIET ERROR_QUIET)

if(must_generate)
    # scripts/setup installs the command under tools/ when PATH has none.
    find_program(STREW_TREE_SITTER tree-sitter
        HINTS "${PROJECT_BINARY_DIR}/tools/conda/bin" "${PROJECT_BINARY_DIR}/tools/npm/node_modules/.bin")
    if(NOT STREW_TREE_SITTER)
        message(FATAL_ERROR "The tree-sitter command is missing; run Strew's scripts/setup, put version 0.26 on PATH, "
            "or build from Strew's source archive, which does not need it")
    endif()

    # ABI 14 is the newest that Debian's tree-sitter 0.20 loads.
    set(parser_folder "${PROJECT_BINARY_DIR}/parser")
    add_custom_command(
        OUTPUT "${parser_folder}/parser.c"
        COMMAND "${STREW_TREE_SITTER}" generate --abi 14 --js-runtime native -o "${parser_folder}" "${grammar}"
        DEPENDS "${grammar}"
        VERBATIM)
endif()

# A target of its own, since generated code does not meet Strew's warnings.
add_library(strew_parser OBJECT "${parser_folder}/parser.c")
target_include_directories(strew_parser PRIVATE "${parser_folder}")
target_compile_definitions(strew_parser PRIVATE TREE_SITTER_HIDE_SYMBOLS)
