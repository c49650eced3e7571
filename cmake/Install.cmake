# The library's headers and package files. pqwrap_ship() installs the binaries.
include(CMakePackageConfigHelpers)

install(DIRECTORY include/pqwrap TYPE INCLUDE COMPONENT library)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/pqwrap)
install(EXPORT pqwrap FILE pqwrapConfig.cmake NAMESPACE pqwrap::
  DESTINATION ${package_dir} COMPONENT library)
write_basic_package_version_file(pqwrapConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/pqwrapConfigVersion.cmake
  DESTINATION ${package_dir} COMPONENT library)

# Relative to the file itself, so that it holds for any --prefix.
file(RELATIVE_PATH pc_includedir
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/pqwrap.pc.in pqwrap.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/pqwrap.pc
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT library)

install(FILES LICENSE TYPE DOC COMPONENT command)
