# pqwrap_core: every room, with its inner headers, for this project's own programs and tests.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(pqwrap_core STATIC ${core_sources})
pqwrap_unite(pqwrap_core)
target_include_directories(pqwrap_core PUBLIC include src)
target_include_directories(pqwrap_core SYSTEM PRIVATE ${PQWRAP_UTF8PROC_INCLUDE_DIR})
target_compile_definitions(pqwrap_core PRIVATE PQWRAP_VERSION="${PROJECT_VERSION}")
target_compile_options(pqwrap_core
  PUBLIC -Wall -Wextra -Wconversion -Wshadow -Wno-missing-field-initializers)
# GCC takes the inactive half of a std::expected for uninitialised.
target_compile_options(pqwrap_core PUBLIC $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
set(core_libraries OpenSSL::Crypto ${pqwrap_sqlite} ${PQWRAP_UTF8PROC} -pthread)
target_link_libraries(pqwrap_core PUBLIC ${core_libraries})

# An index out of range, or a smashed stack, ends the program instead of leaking memory.
target_compile_definitions(pqwrap_core PUBLIC _GLIBCXX_ASSERTIONS)
target_compile_options(pqwrap_core PUBLIC -fstack-protector-strong -fstack-clash-protection)

# A static libcrypto is ours alone, so src/crypto may keep it from reading openssl.cnf. A shared
# one belongs to the whole process, whose configuration is not ours to change.
if(OPENSSL_CRYPTO_LIBRARY MATCHES "\\.a$")
  target_compile_definitions(pqwrap_core PRIVATE PQWRAP_PRIVATE_OPENSSL)
endif()

# pqwrap::pqwrap: the same objects as a shared library, which shows the public interface alone.
add_library(pqwrap_shared SHARED $<TARGET_OBJECTS:pqwrap_core>)
add_library(pqwrap::pqwrap ALIAS pqwrap_shared)
set(exports ${CMAKE_CURRENT_LIST_DIR}/libpqwrap.map)
set_target_properties(pqwrap_shared PROPERTIES
  OUTPUT_NAME pqwrap
  EXPORT_NAME pqwrap
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  LINKER_LANGUAGE CXX
  LINK_DEPENDS ${exports})
target_include_directories(pqwrap_shared INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(pqwrap_shared INTERFACE cxx_std_23)
target_link_libraries(pqwrap_shared PRIVATE ${core_libraries})
# `nodelete` keeps the code mapped after dlclose(), for libcrypto's thread-local destructors.
target_link_options(pqwrap_shared PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
pqwrap_ship(pqwrap_shared)
