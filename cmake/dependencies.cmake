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

# Plain flags, so that the installed CMake package and the pkg-config file can both repeat them.
set(system_libraries "")
if(UNIX AND NOT EMSCRIPTEN)
    set(THREADS_PREFER_PTHREAD_FLAG ON)
    find_package(Threads REQUIRED)
    list(APPEND system_libraries ${CMAKE_THREAD_LIBS_INIT} -lm)
endif()
# meshoptimizer is C++, and only as a shared library does it bring that runtime along.
if(TARGET meshoptimizer::meshoptimizer)
    get_target_property(meshoptimizer_type meshoptimizer::meshoptimizer TYPE)
endif()
if((STREW_DEPENDENCY_SOURCES OR meshoptimizer_type STREQUAL "STATIC_LIBRARY") AND NOT MSVC AND NOT EMSCRIPTEN)
    enable_language(CXX)
    set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
    list(FILTER runtime INCLUDE REGEX "^(std)?c\\+\\+")
    list(TRANSFORM runtime PREPEND -l)
    list(PREPEND system_libraries ${runtime})
endif()

add_library(strew_dependencies INTERFACE IMPORTED)
target_link_libraries(strew_dependencies INTERFACE strew_cglm strew_xxhash strew_libraries ${system_libraries})
