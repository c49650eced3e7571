# What ./run coverage needs besides the toolchain.
channels:
  - conda-forge
dependencies:
  - gcovr=8.3
