add_library(store_fixture OBJECT disk.cpp fixture.cpp)
target_include_directories(store_fixture PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(store_fixture PRIVATE -O0)
target_link_libraries(store_fixture PUBLIC pqwrap_core GTest::gtest)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
pqwrap_add_test(store ${sources})
target_link_libraries(store_test PRIVATE store_fixture)
