# pqwrap_ship(TARGET) makes a binary fit to leave the machine that built it.
#
# It hides every static library linked into it: a visible libcrypto would bind to the host's own
# copy. With PQWRAP_SELF_CONTAINED it also carries the C++ runtime, and finds utf8proc by a relative
# path. A program or shared library is installed, and becomes self-contained there. A module (the
# Node addon) is used where it is built, so it becomes self-contained at once.

set(pqwrap_private_libdir ${CMAKE_INSTALL_LIBDIR}/pqwrap)
set(pqwrap_set_rpath ${CMAKE_CURRENT_LIST_DIR}/SetRpath.cmake)

# pqwrap_bundled: the file to carry along, if any. pqwrap_bundled_name: the name the loader asks for.
if(PQWRAP_SELF_CONTAINED AND NOT PQWRAP_UTF8PROC MATCHES "\\.a$")
  file(REAL_PATH ${PQWRAP_UTF8PROC} pqwrap_bundled)
  string(REGEX MATCH "libutf8proc\\.so\\.[0-9]+" pqwrap_bundled_name ${pqwrap_bundled})
endif()

function(pqwrap_ship target)
  target_link_options(${target} PRIVATE
    LINKER:--exclude-libs,ALL LINKER:--gc-sections LINKER:-z,relro,-z,now,-z,noexecstack)
  if(PQWRAP_SELF_CONTAINED)
    # The runtime's debugging records would double the size.
    target_link_options(${target} PRIVATE
      -static-libstdc++ -static-libgcc $<$<CONFIG:Release>:LINKER:--strip-debug>)
  endif()

  get_target_property(type ${target} TYPE)
  if(type STREQUAL "MODULE_LIBRARY")
    _pqwrap_ship_in_place(${target})
  elseif(PQWRAP_INSTALL AND type STREQUAL "EXECUTABLE")
    install(TARGETS ${target} COMPONENT command)
    _pqwrap_ship_installed(${target} ${CMAKE_INSTALL_BINDIR} command)
  elseif(PQWRAP_INSTALL)
    install(TARGETS ${target} EXPORT pqwrap COMPONENT library)
    _pqwrap_ship_installed(${target} ${CMAKE_INSTALL_LIBDIR} library)
  endif()
endfunction()

function(_pqwrap_ship_in_place target)
  if(NOT pqwrap_bundled)
    return()
  endif()
  set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH "$ORIGIN")
  add_custom_command(TARGET ${target} POST_BUILD VERBATIM
    COMMAND ${CMAKE_COMMAND} -E copy_if_different
      ${pqwrap_bundled} $<TARGET_FILE_DIR:${target}>/${pqwrap_bundled_name}
    COMMAND ${CMAKE_COMMAND} -DBINARY=$<TARGET_FILE:${target}> -DRELATIVE=. -P ${pqwrap_set_rpath})
endfunction()

function(_pqwrap_ship_installed target folder component)
  if(NOT pqwrap_bundled)
    return()
  endif()
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE from)
  file(RELATIVE_PATH relative ${from} ${CMAKE_INSTALL_FULL_LIBDIR}/pqwrap)
  # Otherwise CMake reserves room in the built binary with empty entries, and each of those makes
  # the loader search the working folder.
  set_target_properties(${target} PROPERTIES
    INSTALL_RPATH "$ORIGIN/${relative}" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
  install(FILES ${pqwrap_bundled} RENAME ${pqwrap_bundled_name}
    DESTINATION ${pqwrap_private_libdir} COMPONENT ${component})
  install(CODE "
    set(BINARY \"${folder}/$<TARGET_FILE_NAME:${target}>\")
    cmake_path(ABSOLUTE_PATH BINARY BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}\")
    string(PREPEND BINARY \"\$ENV{DESTDIR}\")
    set(RELATIVE \"${relative}\")
    include(\"${pqwrap_set_rpath}\")" COMPONENT ${component})
endfunction()
