# The Node-API addon. It needs only headers from npm, and loads in any Node from 20 on.
set(PQWRAP_NODE_MODULES ${PROJECT_SOURCE_DIR}/node_modules CACHE PATH "Where npm put the headers")
# Signal Desktop's packaging drops a dependency's build/ and prebuilds/ folders.
set(PQWRAP_ADDON_DIR ${CMAKE_CURRENT_SOURCE_DIR}/dist CACHE PATH "Where pqwrap.node goes")

if(NOT EXISTS ${PQWRAP_NODE_MODULES}/node-addon-api/napi.h)
  message(STATUS "Skipping the Node addon: its headers come with `npm ci`")
  return()
endif()

file(GLOB addon_sources CONFIGURE_DEPENDS addon/*.cpp)
add_library(pqwrap_node MODULE ${addon_sources})
target_link_libraries(pqwrap_node PRIVATE pqwrap_core)
target_include_directories(pqwrap_node SYSTEM PRIVATE
  ${PQWRAP_NODE_MODULES}/node-addon-api
  ${PQWRAP_NODE_MODULES}/node-api-headers/include)
target_compile_definitions(pqwrap_node PRIVATE
  NAPI_VERSION=8
  NAPI_CPP_EXCEPTIONS
  NODE_ADDON_API_DISABLE_DEPRECATED
  NODE_API_NO_EXTERNAL_BUFFERS_ALLOWED     # Electron forbids them.
  NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS) # A worker that is being stopped cannot be thrown to.

# A visible libcrypto or libstdc++ would bind to the host's own copy. `nodelete` keeps the code
# mapped after a worker ends, for the thread-local destructors of libcrypto.
set(version_script ${CMAKE_CURRENT_SOURCE_DIR}/addon/exports.map)
target_link_options(pqwrap_node PRIVATE
  -static-libstdc++ -static-libgcc
  LINKER:--exclude-libs,ALL LINKER:--version-script=${version_script} LINKER:-z,nodelete)
set_target_properties(pqwrap_node PROPERTIES
  OUTPUT_NAME pqwrap PREFIX "" SUFFIX .node
  LIBRARY_OUTPUT_DIRECTORY ${PQWRAP_ADDON_DIR}
  LINK_DEPENDS ${version_script}
  INSTALL_RPATH $ORIGIN)
