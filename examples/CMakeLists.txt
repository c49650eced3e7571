# Builds in pqwrap's own tree, or by itself against an installed pqwrap.
cmake_minimum_required(VERSION 3.25)
project(pqwrap_examples LANGUAGES C CXX)

if(NOT TARGET pqwrap::pqwrap)
  find_package(pqwrap 1 REQUIRED)
endif()

enable_testing()
foreach(language c cpp)
  add_executable(example_${language} hello.${language})
  target_link_libraries(example_${language} PRIVATE pqwrap::pqwrap)
  add_test(NAME example_${language} COMMAND example_${language})
  set_tests_properties(example_${language} PROPERTIES PASS_REGULAR_EXPRESSION
    "^alice \\(unconfirmed\\): hello\nbob \\(pinned\\): hello yourself\n$")
endforeach()
