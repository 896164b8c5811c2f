# Without libFuzzer the targets are compiled but not linked, which keeps them in step with the code.
function(add_fuzz_target name source)
  if(STURDYBOOST_SANITIZE MATCHES "fuzzer-no-link")
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT ${source})
  endif()
endfunction()

add_fuzz_target(fuzz_model_file model_file.cpp)
target_link_libraries(fuzz_model_file PRIVATE sturdyboost header_libraries)

add_fuzz_target(fuzz_table table.cpp)
target_include_directories(fuzz_table PRIVATE ../src)
target_link_libraries(fuzz_table PRIVATE sturdyboost header_libraries)

add_fuzz_target(fuzz_review_state review_state.cpp)
target_include_directories(fuzz_review_state PRIVATE ../src)
target_link_libraries(fuzz_review_state PRIVATE sturdyboost header_libraries)
