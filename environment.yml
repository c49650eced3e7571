# The toolchain that ./run installs where the system's is too old.
channels:
  - conda-forge
dependencies:
  - benchmark=1.9
  - c-compiler=2
  - cli11=2.7
  - cmake=4
  - cxx-compiler=2
  - gtest=1.17
  - libopenssl-static=3.6
  - libsqlite=3
  - libutf8proc=2.11
  - ninja=1
  - nlohmann_json=3.12
  - nodejs=24
  - openssl=3.6
  - pkg-config
  - rapidcheck=2023.4.13
