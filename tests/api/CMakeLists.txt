# Builds and runs the C and the C++ program of docs/api.md. tests/node runs its TypeScript.
set(page ${PROJECT_SOURCE_DIR}/docs/api.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)

foreach(language c cpp)
  string(REGEX MATCH "```${language}\n([^`]*)```" block "${text}")
  file(CONFIGURE OUTPUT api.${language} CONTENT "${CMAKE_MATCH_1}" @ONLY)
  add_executable(api_${language} ${CMAKE_CURRENT_BINARY_DIR}/api.${language})
  target_link_libraries(api_${language} PRIVATE pqwrap::pqwrap)
  add_test(NAME api_${language} COMMAND api_${language})
  set_tests_properties(api_${language} PROPERTIES PASS_REGULAR_EXPRESSION "^hello\n$")
endforeach()
