# Gives one of Strew's own targets the options that all of them share. A project that embeds Strew inherits none.
function(strew_set_compiler_options target)
    # cglm's alignment would otherwise vary with the instruction set, and the layout of structs with it.
    target_compile_definitions(${target} PRIVATE CGLM_ALL_UNALIGNED STREW_VERSION="${PROJECT_VERSION}")

    # A fused multiply and add rounds differently, so levels would differ between processors.
    if(MSVC)
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
        target_compile_options(${target} PRIVATE /utf-8 /W3 /fp:precise
            $<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off>
            $<$<BOOL:${STREW_WARNINGS_AS_ERRORS}>:/WX>)
    else()
        target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno
            -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla -Wmissing-prototypes
            $<$<BOOL:${STREW_WARNINGS_AS_ERRORS}>:-Werror>)
    endif()

    if(STREW_SANITIZE)
        set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
        target_compile_definitions(${target} PRIVATE STREW_SEPARATE_ALLOCATIONS)
        target_compile_options(${target} PRIVATE ${sanitizers} -fno-omit-frame-pointer)
        target_link_options(${target} PUBLIC ${sanitizers})
    endif()
endfunction()
