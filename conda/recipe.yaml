# One package with the command, the C++ library and the Python module: see docs/deployment.md.
package:
  name: sturdyboost
  version: 0.1.0

source:
  path: ..

build:
  script:
    - cmake -B build -G Ninja $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX=$PREFIX -DSTURDYBOOST_CLI=ON
    - cmake --build build --parallel $CPU_COUNT
    - cmake --install build
    # pip installs a command of the same name, and the native one starts sooner.
    - mv $PREFIX/bin/sturdyboost build/native-command
    # The same build folder, so that the library is compiled once.
    - $PYTHON -m pip install . --no-deps --no-build-isolation -C build-dir=build -C cmake.define.STURDYBOOST_CLI=OFF
    - mv build/native-command $PREFIX/bin/sturdyboost

requirements:
  build:
    - cxx-compiler >=1.11
    - cmake >=3.25
    - ninja >=1.11
  host:
    - fmt >=12.1,<13
    - libboost-headers >=1.85,<2
    - nlohmann_json >=3.11,<4
    - cli11 >=2.6,<3
    - cpp-httplib >=0.43,<1
    - inja >=3.5,<4
    - libarchive >=3.7,<4
    - libarrow >=25,<26
    - libarrow-dataset >=25,<26
    - libiconv >=1.17,<2
    - libparquet >=25,<26
    - libutf8proc >=2.11,<3
    - python
    - pip
    - nanobind >=2.9,<4
    - scikit-build-core >=0.11,<2
  run:
    - python
    - jinja2 >=3.1,<4
    - narwhals >=2,<3
    - numpy >=2,<3
    - pyarrow >=25,<26
    - scikit-learn >=1.7,<2
    - scipy >=1.13,<2

tests:
  - script:
      - sturdyboost generate twonorm --rows 500 --noise 0.1 -o data.csv
      - sturdyboost audit data.csv --label label -o sheet.csv
      - test -f $PREFIX/lib/cmake/sturdyboost/sturdyboost-config.cmake
  - python:
      imports: [sturdyboost]

about:
  summary: Boosting when labels are partly wrong
  license: MIT
  license_file: LICENSE
