file(GLOB sources CONFIGURE_DEPENDS *.cpp)
pqwrap_add_test(promises ${sources})
