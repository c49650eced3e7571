# What the library itself needs.

# A self-contained build takes OpenSSL's static library where there is one.
block(PROPAGATE OPENSSL_CRYPTO_LIBRARY)
  if(PQWRAP_SELF_CONTAINED)
    set(CMAKE_FIND_LIBRARY_SUFFIXES .a .so)
  endif()
  find_package(OpenSSL 3.5 REQUIRED COMPONENTS Crypto)
endblock()

find_package(SQLite3 3.40 REQUIRED)
# CMake 4.3 renamed the target.
if(TARGET SQLite3::SQLite3)
  set(pqwrap_sqlite SQLite3::SQLite3)
else()
  set(pqwrap_sqlite SQLite::SQLite3)
endif()

find_library(PQWRAP_UTF8PROC utf8proc REQUIRED)
find_path(PQWRAP_UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
