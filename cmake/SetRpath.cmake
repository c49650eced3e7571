# Makes BINARY look for libraries in the folder RELATIVE to itself, and in no other of its own.
# conda-forge's GCC adds its environment to every binary's search path, and has no flag to stop it.
file(RPATH_SET FILE "${BINARY}" NEW_RPATH "$ORIGIN/${RELATIVE}")
