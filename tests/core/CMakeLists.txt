find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(core_tests ${sources})
target_include_directories(core_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(core_tests PRIVATE sturdyboost header_libraries GTest::gmock_main)
# The tests spend their time in the library; optimising them only slows the build.
target_compile_options(core_tests PRIVATE -O0)
sturdyboost_compile_in_batches(core_tests)

include(GoogleTest)
gtest_discover_tests(core_tests)

if(NOT STURDYBOOST_SANITIZE)
  add_test(NAME Package.BuildsTheExample
    COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DEXAMPLE=${PROJECT_SOURCE_DIR}/examples/classify
            -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/check_package.cmake)
  set_tests_properties(Package.BuildsTheExample PROPERTIES PASS_REGULAR_EXPRESSION "test error 0\\.0[0-5]")
endif()
