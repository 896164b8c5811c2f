# Everything needed to build, test and lint. `make` creates it in .env/.
name: sturdyboost
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build
  - cxx-compiler >=1.11
  - cmake >=3.25
  - ninja >=1.11
  - ccache >=4.8
  # Core
  - fmt >=12.1,<13
  - libboost-headers >=1.85,<2
  - libiconv >=1.17,<2
  - nlohmann_json >=3.11,<4
  # Command line
  - cli11 >=2.6,<3
  - cpp-httplib >=0.43,<1
  - inja >=3.5,<4
  - libarchive >=3.7,<4
  - libarrow >=25,<26
  - libarrow-dataset >=25,<26
  - libparquet >=25,<26
  - libutf8proc >=2.11,<3
  # Python package
  - python >=3.12,<3.13
  - pip >=25.1
  - nanobind >=2.9,<4
  - scikit-build-core >=0.11,<2
  - jinja2 >=3.1,<4
  - narwhals >=2,<3
  - numpy >=2,<3
  - pyarrow >=25,<26
  - scikit-learn >=1.9,<2
  - scipy >=1.13,<2
  - dask-core >=2025.1
  - distributed >=2025.1
  - matplotlib-base >=3.9,<4
  # Tests and linters
  - cryptography >=44
  - gtest >=1.16,<1.17  # minizip, which workbook readers need, installs this version over any other
  - hypothesis >=6.100,<7
  - onnxruntime >=1.20,<2
  - openpyxl >=3.1,<4
  - pandas >=2.2,<4
  - polars >=1.20,<2
  - pytest >=8,<10
  - clang-tools >=22,<23
  - clang-22 >=22,<23  # The built-in headers, which clang-tidy needs
  - mypy >=1.15,<2
  - ruff >=0.16,<0.17
  # A real browser for the reports, and the libraries that it loads
  - firefox >=140
  - alsa-lib >=1.2,<2
  - dbus >=1.13,<2
  - gtk3 >=3.24,<4
  - geckodriver >=0.36,<1
  - selenium >=4.30,<5
  # conda-forge's onnx and libarrow need different versions of libprotobuf.
  - pip:
      - onnx >=1.17,<2
      - huggingface-hub >=0.30,<3
      - safetensors >=0.4,<1
      - tokenizers >=0.20,<2
      # From this release on, shap installs without numba and LLVM.
      - shap >=0.55,<1
      - skops >=0.13,<1
