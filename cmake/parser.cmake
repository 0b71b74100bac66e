# Generates the parsers. Their header is tree-sitter's own code, so the result stays out of the repository. The source
# archive holds each in a folder of generated/, with the grammar that it came from.
set(languages pattern formula)
set(parser_folders)

# A target of its own, since generated code does not meet Strew's warnings.
add_library(strew_parser OBJECT)
target_compile_definitions(strew_parser PRIVATE TREE_SITTER_HIDE_SYMBOLS)

foreach(language IN LISTS languages)
    set(grammar "${PROJECT_SOURCE_DIR}/grammar/${language}.js")
    set(folder "${PROJECT_SOURCE_DIR}/generated/${language}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${grammar}")
    execute_process(COMMAND "${CMAKE_COMMAND}" -E compare_files --ignore-eol "${grammar}" "${folder}/${language}.js"
        RESULT_VARIABLE must_generate OUTPUT_QUIET ERROR_QUIET)

    if(must_generate)
        # scripts/setup installs the command under tools/ when PATH has none.
        find_program(STREW_TREE_SITTER tree-sitter
            HINTS "${PROJECT_BINARY_DIR}/tools/conda/bin" "${PROJECT_BINARY_DIR}/tools/npm/node_modules/.bin")
        if(NOT STREW_TREE_SITTER)
            message(FATAL_ERROR "The tree-sitter command is missing; run Strew's scripts/setup, put version 0.26 on "
                "PATH, or build from Strew's source archive, which does not need it")
        endif()

        # ABI 14 is the newest that Debian's tree-sitter 0.20 loads.
        set(folder "${PROJECT_BINARY_DIR}/parser/${language}")
        add_custom_command(
            OUTPUT "${folder}/parser.c"
            COMMAND "${STREW_TREE_SITTER}" generate --abi 14 --js-runtime native -o "${folder}" "${grammar}"
            DEPENDS "${grammar}"
            VERBATIM)
    endif()
    target_sources(strew_parser PRIVATE "${folder}/parser.c")
    list(APPEND parser_folders "${folder}")
endforeach()
