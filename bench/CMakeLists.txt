add_executable(bench_races native/floors.cpp native/growth.cpp native/main.cpp
  native/race.cpp native/races.cpp)
target_link_libraries(bench_races PRIVATE pqwrap_core)
pqwrap_unite(bench_races)

add_executable(bench_spawn native/spawn.cpp)
