# A game that uses an installed Strew.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

find_package(strew 0.1 REQUIRED)
# Large projects ask more than once.
find_package(strew REQUIRED COMPONENTS shared command)

add_executable(with_static ../../../examples/cook.c)
target_link_libraries(with_static PRIVATE strew::strew)
add_executable(with_shared ../../../examples/cook.c)
target_link_libraries(with_shared PRIVATE strew::shared)
