# The viewer is optional in two parts: its page, which Node.js bundles, and the server of `strew view`, which needs
# civetweb. Where one cannot be built, the command gets the reason as STREW_NO_PAGE or STREW_NO_SERVER, and tells it to
# whoever asks for that part.
option(STREW_VIEWER "Build the viewer into the command" ${PROJECT_IS_TOP_LEVEL})

set(viewer_source "${PROJECT_SOURCE_DIR}/viewer")
set(viewer_build "${PROJECT_BINARY_DIR}/viewer")

function(strew_leave_out part reason)
    target_compile_definitions(strew_command PRIVATE "${part}=\"${reason}\"")
    if(STREW_VIEWER)
        message(WARNING "The command will cook, but lack all or part of its viewer: ${reason}")
    endif()
endfunction()

# Installs the page's packages in the build folder, unless they are there, and sets `problem`.
function(strew_install_page_packages)
    set(problem "" PARENT_SCOPE)
    file(SHA256 "${viewer_source}/package-lock.json" wanted)
    set(mark "${viewer_build}/node_modules/.installed-${wanted}")
    if(EXISTS "${mark}")
        return()
    endif()
    message(STATUS "Installing the viewer's packages in ${viewer_build}")
    file(COPY "${viewer_source}/package.json" "${viewer_source}/package-lock.json" DESTINATION "${viewer_build}")
    execute_process(COMMAND "${STREW_NPM}" ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund
        WORKING_DIRECTORY "${viewer_build}" TIMEOUT 300 RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE log)
    if(status EQUAL 0)
        file(TOUCH "${mark}")
    else()
        message(NOTICE "${log}")
        set(problem "npm could not install its packages" PARENT_SCOPE)
    endif()
endfunction()

function(strew_add_page)
    find_program(STREW_NODE NAMES node nodejs)
    find_program(STREW_NPM NAMES npm.cmd npm)
    if(STREW_NODE)
        execute_process(COMMAND "${STREW_NODE}" -p process.versions.node OUTPUT_VARIABLE version ERROR_QUIET)
    endif()
    if(NOT STREW_VIEWER)
        set(problem "it was built with STREW_VIEWER off")
    elseif(NOT STREW_NODE OR NOT STREW_NPM OR NOT version VERSION_GREATER_EQUAL 18)
        set(problem "npm and Node.js 18 or later were not found when it was built")
    else()
        strew_install_page_packages()
    endif()
    if(problem)
        strew_leave_out(STREW_NO_PAGE "${problem}")
        return()
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${viewer_source}/package-lock.json")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${viewer_source}/src/*")
    add_custom_command(OUTPUT "${viewer_build}/page.c"
        COMMAND "${STREW_NODE}" "${viewer_source}/build.mjs" "${viewer_build}"
        DEPENDS ${sources} "${viewer_source}/build.mjs" "${viewer_source}/package-lock.json"
        COMMENT "Bundling the viewer" VERBATIM)
    target_sources(strew_command PRIVATE "${viewer_build}/page.c")
endfunction()

function(strew_add_server)
    find_path(STREW_civetweb_INCLUDE civetweb.h)
    find_library(STREW_civetweb_LIBRARY civetweb)
    if(NOT STREW_civetweb_INCLUDE OR NOT STREW_civetweb_LIBRARY OR NOT STREW_VIEWER)
        strew_leave_out(STREW_NO_SERVER "civetweb (on Debian, libcivetweb-dev) was not found when it was built")
        return()
    endif()
    # Not as a package: Debian's names a program that it does not install, which stops CMake.
    strew_find(civetweb HEADER civetweb.h LIBRARY civetweb DEBIAN libcivetweb-dev)
    find_package(Threads REQUIRED)
    target_link_libraries(strew_command PRIVATE
        strew_civetweb Threads::Threads ${CMAKE_DL_LIBS} $<$<BOOL:${WIN32}>:ws2_32>)
endfunction()

strew_add_page()
strew_add_server()
