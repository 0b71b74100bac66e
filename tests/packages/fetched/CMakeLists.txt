# A game that builds Strew itself, with a flag that many games set and that must not reach Strew's arithmetic.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)
add_compile_options(-ffast-math)

include(FetchContent)
FetchContent_Declare(strew GIT_REPOSITORY "${REPOSITORY}" GIT_TAG "${COMMIT}")
FetchContent_MakeAvailable(strew)

add_executable(game ../../../examples/cook.c)
target_link_libraries(game PRIVATE strew::strew)
