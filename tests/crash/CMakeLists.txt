pqwrap_add_test(crash command.cpp crowd_test.cpp kill_test.cpp)
target_link_libraries(crash_test PRIVATE store_fixture)
target_compile_definitions(crash_test PRIVATE PQWRAP_COMMAND="$<TARGET_FILE:pqwrap>")
add_dependencies(crash_test pqwrap)
