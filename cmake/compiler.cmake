# Makes every operation round as IEEE 754 says, whatever flags an embedding project has set. Otherwise levels would
# differ between processors and compilers.
function(strew_set_exact_arithmetic target)
    if(MSVC)
        target_compile_options(${target} PRIVATE /fp:precise $<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
        return()
    endif()
    target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno)
    # When GCC 12 packs neighbouring statements into a vector, it drops the rounding from (double)(float)x.
    target_compile_options(${target} PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
    if(CMAKE_C_COMPILER_ID MATCHES Clang AND NOT PROJECT_IS_TOP_LEVEL)
        # Clang warns when these undo a project's -ffast-math. The warning's name differs between versions.
        target_compile_options(${target} PRIVATE
            -Wno-unknown-warning-option -Wno-overriding-t-option -Wno-overriding-option)
    endif()
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64|i.86|x86)$" AND NOT APPLE AND NOT EMSCRIPTEN)
        # The x87 unit keeps extra bits, and GCC's vectoriser fuses a multiply and add even with contraction off.
        target_compile_options(${target} PRIVATE -msse2 -mfpmath=sse -mno-fma -mno-avx512f)
    endif()
endfunction()

# Gives one of Strew's own targets the options that all of them share. A project that embeds Strew inherits none.
function(strew_set_compiler_options target)
    # cglm's alignment would otherwise vary with the instruction set, and the layout of structs with it.
    target_compile_definitions(${target} PRIVATE CGLM_ALL_UNALIGNED STREW_VERSION="${PROJECT_VERSION}")

    strew_set_exact_arithmetic(${target})
    if(MSVC)
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
        target_compile_options(${target} PRIVATE /utf-8 /W3 $<$<BOOL:${STREW_WARNINGS_AS_ERRORS}>:/WX>)
    else()
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla -Wmissing-prototypes
            $<$<BOOL:${STREW_WARNINGS_AS_ERRORS}>:-Werror>)
    endif()
    if(CMAKE_C_COMPILER_ID MATCHES Clang)
        # It also reports the inner braces of a designated initialiser, whose other fields are zero on purpose.
        target_compile_options(${target} PRIVATE -Wno-missing-field-initializers)
    endif()
    if(MINGW)
        # Its isfinite and isinf trip this warning in a branch that is never taken.
        target_compile_options(${target} PRIVATE -Wno-float-conversion)
    endif()

    if(STREW_SANITIZE)
        set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
        # An empty array ends at NULL + 0. Every compiler gives NULL for that, but Clang's check reports it.
        if(CMAKE_C_COMPILER_ID MATCHES Clang)
            list(APPEND sanitizers -fno-sanitize=pointer-overflow)
        endif()
        target_compile_definitions(${target} PRIVATE STREW_SEPARATE_ALLOCATIONS)
        target_compile_options(${target} PRIVATE ${sanitizers} -fno-omit-frame-pointer)
        target_link_options(${target} PUBLIC ${sanitizers})
    endif()
endfunction()
