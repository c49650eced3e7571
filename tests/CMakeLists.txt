find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# The first program builds the header for all. A compiler cache would refuse whatever used it, and
# saves more time.
function(share_precompiled_header program)
  if(CMAKE_CXX_COMPILER_LAUNCHER)
    return()
  endif()
  get_property(first GLOBAL PROPERTY pqwrap_first_test)
  if(first)
    target_precompile_headers(${program} REUSE_FROM ${first})
  else()
    target_precompile_headers(${program} PRIVATE <gtest/gtest.h> <chrono> <filesystem> <functional>)
    set_property(GLOBAL PROPERTY pqwrap_first_test ${program})
  endif()
endfunction()

# pqwrap_add_test(NAME SOURCE...) makes the GoogleTest program NAME_test, which CTest knows as NAME.
function(pqwrap_add_test name)
  add_executable(${name}_test ${ARGN})
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  # Optimising a test costs more time than it saves.
  target_compile_options(${name}_test PRIVATE -O0)
  target_compile_definitions(${name}_test PRIVATE PQWRAP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_test PRIVATE pqwrap_core GTest::gtest_main rapidcheck)
  share_precompiled_header(${name}_test)
  add_test(NAME ${name} COMMAND ${name}_test)
endfunction()

# A folder with a CMakeLists.txt looks after itself. Any other makes one program of its *_test.cpp.
file(GLOB folders LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *)
list(REMOVE_ITEM folders CMakeLists.txt package)
foreach(folder IN LISTS folders)
  file(GLOB own_rules CONFIGURE_DEPENDS ${folder}/CMakeLists.txt)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  file(GLOB c_sources CONFIGURE_DEPENDS ${folder}/*.c)
  if(own_rules)
    add_subdirectory(${folder})
  elseif(sources)
    pqwrap_add_test(${folder} ${sources} ${c_sources})
    set_property(SOURCE ${c_sources} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
  endif()
endforeach()
