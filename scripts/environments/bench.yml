# What ./run bench compares the command with.
channels:
  - conda-forge
dependencies:
  - age=1.3
