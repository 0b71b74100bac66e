# The shared library, made of the static one's objects. It exports the functions of strew.h and nothing else, so
# neither Strew's insides nor a compiled-in dependency can clash with a host's.
add_library(strew_shared SHARED $<TARGET_OBJECTS:strew> ${foreign_objects})
add_library(strew::shared ALIAS strew_shared)
strew_set_compiler_options(strew_shared)
target_include_directories(strew_shared INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/api>")
target_link_libraries(strew_shared PRIVATE strew_dependencies)
# Until 1.0, a minor version may change the structs. The prefix keeps MSVC's files apart from the static library's.
set_target_properties(strew_shared PROPERTIES EXPORT_NAME shared OUTPUT_NAME strew PREFIX lib IMPORT_PREFIX lib
    LINKER_LANGUAGE C VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(NOT PROJECT_IS_TOP_LEVEL AND NOT STREW_INSTALL)
    set_target_properties(strew_shared PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(WIN32)
    set(header "${PROJECT_SOURCE_DIR}/api/strew.h")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
    file(READ "${header}" declarations)
    string(REGEX MATCHALL "strew_[a-z0-9_]+\\(" public_functions "${declarations}")
    list(TRANSFORM public_functions REPLACE "\\(" "")
    list(REMOVE_DUPLICATES public_functions)
    list(JOIN public_functions "\n" lines)
    file(CONFIGURE OUTPUT libstrew.def CONTENT "LIBRARY libstrew.dll\nEXPORTS\n${lines}\n")
    target_sources(strew_shared PRIVATE "${PROJECT_BINARY_DIR}/libstrew.def")
elseif(APPLE)
    target_link_options(strew_shared PRIVATE "LINKER:-exported_symbol,_strew_*")
else()
    file(CONFIGURE OUTPUT libstrew.map CONTENT "{ global: strew_*; local: *; };\n")
    target_link_options(strew_shared PRIVATE "LINKER:--version-script=${PROJECT_BINARY_DIR}/libstrew.map")
    # Without this, GCC inlines no function that another file could also call.
    target_compile_options(strew PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-semantic-interposition>)
endif()
