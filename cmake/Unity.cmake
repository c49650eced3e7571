# pqwrap_unite(TARGET) compiles the target's C++ sources as one unit for each folder. Most of a
# file's time goes to the standard library's headers and templates, so this is several times as
# fast. In return, two files of one folder may not give the same name to private things.
function(pqwrap_unite target)
  if(NOT PQWRAP_UNITY_BUILD)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
