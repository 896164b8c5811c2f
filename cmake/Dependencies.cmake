# The core's header-only libraries: an installed copy if there is one, otherwise a pinned release.
include(FetchContent)
find_package(Threads REQUIRED)
# A conda prefix has GNU iconv's header beside Boost's, and it does not go with the C library's iconv.
find_path(gnu_iconv_prefix libcharset.h)
if(gnu_iconv_prefix)
  set(Iconv_IS_BUILT_IN OFF)
endif()
find_package(Iconv REQUIRED)
add_library(header_libraries INTERFACE)

# PIP_FOLDER is where the build requirement in pyproject.toml puts the headers, and ARCHIVE_FOLDER
# where the release at URL has them.
function(sturdyboost_use_headers name header)
  cmake_parse_arguments(PARSE_ARGV 2 from "" "PIP_FOLDER;URL;ARCHIVE_FOLDER" "")
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${from_PIP_FOLDER}/include)
  if(${name}_INCLUDE_DIR)
    set(include_dir ${${name}_INCLUDE_DIR})
  else()
    FetchContent_Declare(${name} URL ${from_URL} SOURCE_SUBDIR headers-only)
    FetchContent_MakeAvailable(${name})
    set(include_dir ${${name}_SOURCE_DIR}/${from_ARCHIVE_FOLDER})
  endif()
  target_include_directories(header_libraries SYSTEM INTERFACE ${include_dir})
endfunction()

# Math, CRC, PropertyTree and Unordered, whose flat maps are the newest part that is used.
sturdyboost_use_headers(boost_headers boost/unordered/unordered_flat_map.hpp PIP_FOLDER boost_headers
  URL https://archives.boost.io/release/1.88.0/source/boost_1_88_0.tar.bz2 ARCHIVE_FOLDER .)
sturdyboost_use_headers(fmt fmt/base.h PIP_FOLDER cmeel.prefix
  URL https://github.com/fmtlib/fmt/archive/refs/tags/12.2.0.tar.gz ARCHIVE_FOLDER include)
sturdyboost_use_headers(nlohmann_json nlohmann/json.hpp PIP_FOLDER nlohmann_json
  URL https://github.com/nlohmann/json/archive/refs/tags/v3.12.0.tar.gz ARCHIVE_FOLDER include)
target_compile_definitions(header_libraries INTERFACE BOOST_MATH_STANDALONE)
target_include_directories(header_libraries SYSTEM INTERFACE ${Iconv_INCLUDE_DIRS})
