pqwrap_add_test(power power_test.cpp)
target_link_libraries(power_test PRIVATE store_fixture)
