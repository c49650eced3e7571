find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

# The syntax, which the command shares with the program that writes its manual.
add_library(pqwrap_syntax STATIC syntax.cpp text.cpp)
target_include_directories(pqwrap_syntax PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_include_directories(pqwrap_syntax SYSTEM PRIVATE ${PQWRAP_UTF8PROC_INCLUDE_DIR})
target_compile_definitions(pqwrap_syntax
  PUBLIC $<TARGET_PROPERTY:pqwrap_core,INTERFACE_COMPILE_DEFINITIONS>)
target_compile_options(pqwrap_syntax PUBLIC $<TARGET_PROPERTY:pqwrap_core,INTERFACE_COMPILE_OPTIONS>)
target_link_libraries(pqwrap_syntax PRIVATE ${PQWRAP_UTF8PROC})

file(GLOB parts CONFIGURE_DEPENDS chat/*.cpp commands/*.cpp io/*.cpp)
add_executable(pqwrap
  arguments.cpp cards.cpp describe.cpp help.cpp home.cpp json.cpp main.cpp notices.cpp
  splitter.cpp tally.cpp vouches.cpp ${parts})
# LINK_ONLY keeps the library's inner headers out of reach.
target_link_libraries(pqwrap
  PRIVATE pqwrap_syntax $<LINK_ONLY:pqwrap_core> CLI11::CLI11 nlohmann_json::nlohmann_json
    ${CMAKE_DL_LIBS})
pqwrap_unite(pqwrap)
pqwrap_ship(pqwrap)

add_executable(pqwrap_manual_writer manual/completions.cpp manual/main.cpp manual/man_page.cpp)
set_target_properties(pqwrap_manual_writer PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
target_compile_definitions(pqwrap_manual_writer PRIVATE PQWRAP_VERSION="${PROJECT_VERSION}")
target_link_libraries(pqwrap_manual_writer PRIVATE pqwrap_syntax)
pqwrap_unite(pqwrap_manual_writer)

set(manual pqwrap.1 pqwrap.bash _pqwrap pqwrap.fish)
add_custom_command(OUTPUT ${manual} COMMAND pqwrap_manual_writer DEPENDS pqwrap_manual_writer)
add_custom_target(pqwrap_manual DEPENDS ${manual})
add_dependencies(pqwrap pqwrap_manual)

if(PQWRAP_INSTALL)
  set(made ${CMAKE_CURRENT_BINARY_DIR})
  set(share ${CMAKE_INSTALL_DATADIR})
  install(FILES ${made}/pqwrap.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT command)
  install(FILES ${made}/pqwrap.bash RENAME pqwrap
    DESTINATION ${share}/bash-completion/completions COMPONENT command)
  install(FILES ${made}/_pqwrap DESTINATION ${share}/zsh/site-functions COMPONENT command)
  install(FILES ${made}/pqwrap.fish DESTINATION ${share}/fish/vendor_completions.d COMPONENT command)
endif()
