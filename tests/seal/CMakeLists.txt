file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
pqwrap_add_test(seal ${sources})
# snapshot_test.cpp stands between the library and OpenSSL's generator, to make that repeat.
target_link_options(seal_test PRIVATE LINKER:--wrap=RAND_priv_bytes_ex)
