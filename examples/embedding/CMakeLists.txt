cmake_minimum_required(VERSION 3.29)
project(result_types LANGUAGES CXX)

find_package(hqlc 0.1 REQUIRED)

add_executable(result_types result_types.cpp)
# The analyzer asks the code generator for the values of constant expressions.
target_link_libraries(result_types PRIVATE hqlc::analyzer hqlc::codegen)
