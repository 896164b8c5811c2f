cmake_minimum_required(VERSION 3.25)
project(sturdyboost VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Boosting when labels are partly wrong")

option(STURDYBOOST_CLI "Build the command (needs Arrow, CLI11 and inja)" OFF)
option(STURDYBOOST_PYTHON "Build the Python module (needs nanobind)" OFF)
option(STURDYBOOST_TESTS "Build the tests and the example (needs GoogleTest)" OFF)
option(STURDYBOOST_BATCHES "Compile the files of a folder together, which halves a clean build" ON)
set(STURDYBOOST_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Fused multiply-adds would change results from one processor to the next, and the two maths flags
# let loops with comparisons and square roots be vectorised.
add_compile_options(-ffp-contract=off -fno-trapping-math -fno-math-errno)
add_compile_options(-Wall -Wextra -Wshadow -Wno-psabi)
if(STURDYBOOST_SANITIZE)
  add_compile_options(-fsanitize=${STURDYBOOST_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${STURDYBOOST_SANITIZE})
endif()
# GCC spends a tenth of its time collecting garbage, unless it may use half a gigabyte.
if(STURDYBOOST_BATCHES)
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=524288>)
endif()
set(light_optimisation $<$<CONFIG:Release>:-O1>)

include(GNUInstallDirs)
include(cmake/CompileInBatches.cmake)
include(cmake/Dependencies.cmake)
include(cmake/EmbedTemplates.cmake)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.cpp)
# Training, prediction and reading spend no time in these, so they are not worth full optimisation.
file(GLOB_RECURSE cold_sources CONFIGURE_DEPENDS src/commands/*.cpp src/report/*.cpp src/study/*.cpp
     cli/commands/*.cpp cli/review/*.cpp)
list(REMOVE_ITEM core_sources ${cold_sources})
add_library(cold_code OBJECT ${cold_sources})
target_include_directories(cold_code PRIVATE include src cli ${PROJECT_BINARY_DIR}/embedded)
target_link_libraries(cold_code PRIVATE header_libraries)
target_compile_options(cold_code PRIVATE ${light_optimisation})
sturdyboost_compile_in_batches(cold_code)

add_library(sturdyboost STATIC ${core_sources} $<TARGET_OBJECTS:cold_code>)
add_library(sturdyboost::sturdyboost ALIAS sturdyboost)
target_compile_features(sturdyboost PUBLIC cxx_std_20)
target_include_directories(sturdyboost
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
  PRIVATE src)
target_link_libraries(sturdyboost PRIVATE Threads::Threads ${Iconv_LIBRARIES} $<BUILD_INTERFACE:header_libraries>)
sturdyboost_compile_in_batches(sturdyboost)
# On its own, it is left out of a program that links its own copy of fmt first.
set_source_files_properties(src/support/fmt_library.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(NOT SKBUILD)
  include(cmake/Install.cmake)
endif()
if(STURDYBOOST_CLI)
  add_subdirectory(cli)
endif()
if(STURDYBOOST_PYTHON)
  add_subdirectory(python)
endif()
if(STURDYBOOST_TESTS)
  enable_testing()
  add_subdirectory(tests/core)
  add_subdirectory(examples/classify)
  add_executable(time_library bench/time_library.cpp)
  target_link_libraries(time_library PRIVATE sturdyboost)
  add_subdirectory(fuzz)
endif()
