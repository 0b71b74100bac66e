# Defines strew_dependencies: all that the library's sources include and link.
include(cmake/find.cmake)

function(strew_stop_if_missing)
    if(strew_missing)
        message(FATAL_ERROR "These libraries are missing:\n${strew_missing}"
            "Run Strew's scripts/setup, or install them and name their folder in CMAKE_PREFIX_PATH.")
    endif()
endfunction()

# As strew_look_for, for a library that the build cannot do without.
function(strew_find)
    strew_look_for(${ARGV})
    strew_stop_if_missing()
endfunction()

set(strew_missing "")
if(STREW_DEPENDENCY_SOURCES)
    include(cmake/dependency_sources.cmake)
endif()
strew_look_for(cglm HEADER cglm/struct/vec3.h DEBIAN libcglm-dev)
strew_look_for(xxhash HEADER xxhash.h DEBIAN libxxhash-dev)
strew_look_for_libraries()
strew_stop_if_missing()

# Recast is optional. A build that compiles its dependencies in is to need no library, and so does without it.
set(has_recast FALSE)
if(STREW_RECAST AND NOT STREW_DEPENDENCY_SOURCES)
    strew_look_for_recast()
    if(TARGET strew_recast)
        set(has_recast TRUE)
    elseif(NOT STREW_RECAST STREQUAL AUTO)
        strew_stop_if_missing()
    else()
        message(NOTICE "Recast is missing (on Debian, librecast-dev), so this Strew will have no `check --walk`.")
        set(strew_missing "")
    endif()
endif()

# Plain flags, so that the installed CMake package and the pkg-config file can both repeat them.
set(system_libraries "")
if(UNIX AND NOT EMSCRIPTEN)
    set(THREADS_PREFER_PTHREAD_FLAG ON)
    find_package(Threads REQUIRED)
    list(APPEND system_libraries ${CMAKE_THREAD_LIBS_INIT} -lm)
endif()
# meshoptimizer is C++, and only as a shared library does it bring that runtime along. Strew's own bridge to
# Recast needs it too.
if(TARGET meshoptimizer::meshoptimizer)
    get_target_property(meshoptimizer_type meshoptimizer::meshoptimizer TYPE)
endif()
if(has_recast)
    enable_language(CXX)
endif()
if((STREW_DEPENDENCY_SOURCES OR has_recast OR meshoptimizer_type STREQUAL "STATIC_LIBRARY") AND NOT MSVC
    AND NOT EMSCRIPTEN)
    enable_language(CXX)
    set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
    list(FILTER runtime INCLUDE REGEX "^(std)?c\\+\\+")
    list(TRANSFORM runtime PREPEND -l)
    list(PREPEND system_libraries ${runtime})
endif()

add_library(strew_dependencies INTERFACE IMPORTED)
target_link_libraries(strew_dependencies INTERFACE strew_cglm strew_xxhash strew_libraries
    $<$<BOOL:${has_recast}>:strew_recast> ${system_libraries})

if(has_recast)
    add_library(strew_bridge OBJECT tools/walk/recast.cpp)
    target_compile_features(strew_bridge PRIVATE cxx_std_11)
    target_include_directories(strew_bridge PRIVATE .)
    target_link_libraries(strew_bridge PRIVATE strew_recast)
    if(NOT MSVC)
        target_compile_options(strew_bridge PRIVATE -fno-exceptions -Wall -Wextra -Wpedantic -Wshadow -Wconversion
            $<$<BOOL:${STREW_WARNINGS_AS_ERRORS}>:-Werror>)
    endif()
endif()
