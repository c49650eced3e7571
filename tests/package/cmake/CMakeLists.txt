# Someone else's project, which builds the examples against a pqwrap that it finds or fetches.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C CXX)

if(DEFINED FETCH_FROM)
  include(FetchContent)
  FetchContent_Declare(pqwrap GIT_REPOSITORY ${FETCH_FROM} GIT_TAG ${FETCH_COMMIT})
  FetchContent_MakeAvailable(pqwrap)
else()
  find_package(pqwrap 1 REQUIRED)
endif()

enable_testing()
foreach(language c cpp)
  file(GLOB source *.${language})
  add_executable(from_${language} ${source})
  target_link_libraries(from_${language} PRIVATE pqwrap::pqwrap)
  add_test(NAME ${language} COMMAND from_${language})
endforeach()
