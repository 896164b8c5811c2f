# Most of a source file's compile time goes on the headers and templates that its neighbours use too,
# so the files of a folder are compiled together, as one unit. A name in an unnamed namespace
# must therefore be unique within its folder. A file with compile options of its own stays alone.
function(sturdyboost_compile_in_batches target)
  set(most_files 20)
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ${STURDYBOOST_BATCHES} UNITY_BUILD_MODE GROUP UNITY_BUILD_RELOCATABLE ON)

  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  set(folders "")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    list(APPEND folders ${name})
    list(APPEND files_in_${name} ${source})
  endforeach()
  list(REMOVE_DUPLICATES folders)

  foreach(name IN LISTS folders)
    list(LENGTH files_in_${name} files)
    math(EXPR batches "(${files} + ${most_files} - 1) / ${most_files}")
    set(place 0)
    foreach(source IN LISTS files_in_${name})
      math(EXPR batch "${place} * ${batches} / ${files}")
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${name}_${batch})
      math(EXPR place "${place} + 1")
    endforeach()
  endforeach()
endfunction()
