# The Node that goes into the .deb, where the toolchain is the system's.
channels:
  - conda-forge
dependencies:
  - nodejs=24
