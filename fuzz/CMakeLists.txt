# One program holds every fuzzer, since they share most of their code.
set(names armor backups cards content frames layer linking records sessions streams)
list(TRANSFORM names REPLACE ".+" "targets/\\0.cpp" OUTPUT_VARIABLE targets)

# The devices of tests/support include GoogleTest.
find_package(GTest REQUIRED)
add_executable(fuzzers ${targets} support/input.cpp support/shown.cpp support/target.cpp
  support/used.cpp)
target_include_directories(fuzzers PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(fuzzers PRIVATE pqwrap_core GTest::gtest)

# The linker sends the library's calls of these two functions to their stand-ins in target.cpp.
set(argon2id _ZN6pqwrap6crypto8argon2idESt4spanIKhLm18446744073709551615EES3_RKNS0_10Argon2CostES1_IhLm18446744073709551615EE)
target_compile_definitions(fuzzers PRIVATE PQWRAP_ARGON2ID="${argon2id}")
target_link_options(fuzzers PRIVATE LINKER:--wrap=RAND_priv_bytes_ex LINKER:--wrap=${argon2id})

if(PQWRAP_BUILD_FUZZERS)
  target_sources(fuzzers PRIVATE support/libfuzzer.cpp)
  target_link_options(fuzzers PRIVATE -fsanitize=fuzzer)
  foreach(name IN LISTS names)
    add_custom_command(TARGET fuzzers POST_BUILD
      COMMAND ${CMAKE_COMMAND} -E create_symlink fuzzers $<TARGET_FILE_DIR:fuzzers>/${name}_fuzzer)
  endforeach()
else()
  target_sources(fuzzers PRIVATE support/replay.cpp)
  target_compile_options(fuzzers PRIVATE -O0)
  foreach(name IN LISTS names)
    add_test(NAME fuzz_${name} COMMAND fuzzers ${name} ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
  endforeach()
endif()
pqwrap_unite(fuzzers)
