# The Node-API addon. It needs only headers from npm, and loads in any Node from 20 on.
file(GLOB addon_sources CONFIGURE_DEPENDS addon/*.cpp)
add_library(pqwrap_node MODULE ${addon_sources})
pqwrap_unite(pqwrap_node)
target_link_libraries(pqwrap_node PRIVATE pqwrap_core)
target_include_directories(pqwrap_node SYSTEM PRIVATE
  ${PROJECT_SOURCE_DIR}/node_modules/node-addon-api
  ${PROJECT_SOURCE_DIR}/node_modules/node-api-headers/include)
target_compile_definitions(pqwrap_node PRIVATE
  NAPI_VERSION=8
  NAPI_CPP_EXCEPTIONS
  NODE_ADDON_API_DISABLE_DEPRECATED
  NODE_API_NO_EXTERNAL_BUFFERS_ALLOWED     # Electron forbids them.
  NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS) # A worker that is being stopped cannot be thrown to.

# `nodelete` keeps the code mapped after a worker ends, for libcrypto's thread-local destructors.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/addon/exports.map)
target_link_options(pqwrap_node PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)

# Signal Desktop's packaging drops a dependency's build/ and prebuilds/ folders, but not dist/.
set_target_properties(pqwrap_node PROPERTIES
  OUTPUT_NAME pqwrap
  PREFIX ""
  SUFFIX .node
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/dist
  LINK_DEPENDS ${exports})
pqwrap_ship(pqwrap_node)
