# Package managers disagree on which of these libraries have a CMake package and on what its target is called, so
# each is looked for as a package first and as plain files second.

# Defines the target strew_<name>. Without LIBRARY, only the header is needed.
function(strew_find name)
    cmake_parse_arguments(PARSE_ARGV 1 wanted "" "HEADER;LIBRARY;PACKAGE;DEBIAN" "TARGETS")
    add_library(strew_${name} INTERFACE IMPORTED)
    if(wanted_PACKAGE)
        find_package(${wanted_PACKAGE} CONFIG QUIET)
    endif()
    foreach(target IN LISTS wanted_TARGETS)
        if(TARGET ${target})
            target_link_libraries(strew_${name} INTERFACE ${target})
            return()
        endif()
    endforeach()

    set(advice "run scripts/setup, or install it (on Debian, ${wanted_DEBIAN}) and name its folder in CMAKE_PREFIX_PATH")
    find_path(STREW_${name}_INCLUDE ${wanted_HEADER})
    if(NOT STREW_${name}_INCLUDE)
        message(FATAL_ERROR "The header ${wanted_HEADER} is missing; ${advice}")
    endif()
    target_include_directories(strew_${name} INTERFACE ${STREW_${name}_INCLUDE})
    if(wanted_LIBRARY)
        find_library(STREW_${name}_LIBRARY ${wanted_LIBRARY})
        if(NOT STREW_${name}_LIBRARY)
            message(FATAL_ERROR "The library ${wanted_LIBRARY} is missing; ${advice}")
        endif()
        target_link_libraries(strew_${name} INTERFACE ${STREW_${name}_LIBRARY})
    endif()
endfunction()

strew_find(cglm HEADER cglm/struct/vec3.h DEBIAN libcglm-dev)
strew_find(cjson HEADER cjson/cJSON.h LIBRARY cjson DEBIAN libcjson-dev PACKAGE cJSON TARGETS cjson)
strew_find(expat HEADER expat.h LIBRARY expat DEBIAN libexpat1-dev PACKAGE expat TARGETS expat::expat)
strew_find(meshoptimizer HEADER meshoptimizer.h LIBRARY meshoptimizer DEBIAN libmeshoptimizer-dev
    PACKAGE meshoptimizer TARGETS meshoptimizer::meshoptimizer)
strew_find(spng HEADER spng.h LIBRARY spng DEBIAN libspng-dev PACKAGE SPNG TARGETS spng::spng spng::spng_static)
strew_find(tree_sitter HEADER tree_sitter/api.h LIBRARY tree-sitter DEBIAN libtree-sitter-dev
    PACKAGE unofficial-tree-sitter TARGETS unofficial::tree-sitter::tree-sitter)
strew_find(xxhash HEADER xxhash.h DEBIAN libxxhash-dev)

find_package(Threads REQUIRED)

add_library(strew_dependencies INTERFACE IMPORTED)
target_link_libraries(strew_dependencies INTERFACE
    strew_cglm strew_cjson strew_expat strew_meshoptimizer strew_spng strew_tree_sitter strew_xxhash
    Threads::Threads $<$<BOOL:${UNIX}>:m>)
