# What ./run lint and ./run fuzz need besides the toolchain. clang-tidy reads clang's headers.
channels:
  - conda-forge
dependencies:
  - clang-tools=22.1
  - clangxx=22.1
  - compiler-rt=22.1
  - shellcheck=0.11
