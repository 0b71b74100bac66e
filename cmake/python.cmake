# Lays out python/ in the build folder: the binding with a copy of the shared library, ready for PYTHONPATH or pip.
set(python_folder "${PROJECT_BINARY_DIR}/python")
set(python_library "${python_folder}/pystrew/libstrew${CMAKE_SHARED_LIBRARY_SUFFIX}")
set(python_source "${PROJECT_SOURCE_DIR}/bindings/python")
file(GLOB python_files CONFIGURE_DEPENDS "${python_source}/pystrew/*.py" "${python_source}/pystrew/py.typed")
configure_file("${python_source}/pyproject.toml.in" "${python_folder}/pyproject.toml" @ONLY)
add_custom_command(OUTPUT "${python_library}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${python_folder}/pystrew"
    COMMAND "${CMAKE_COMMAND}" -E copy ${python_files} "${python_folder}/pystrew"
    COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:strew_shared> "${python_library}"
    DEPENDS strew_shared ${python_files}
    COMMENT "Laying out the Python package" VERBATIM)
if(PROJECT_IS_TOP_LEVEL OR STREW_INSTALL)
    add_custom_target(strew_python ALL DEPENDS "${python_library}")
else()
    add_custom_target(strew_python DEPENDS "${python_library}")
endif()
