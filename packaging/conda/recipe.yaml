# rattler-build build --recipe packaging/conda --channel conda-forge --output-dir FOLDER
# FOLDER must lie outside the checkout.
package:
  name: cltutor
  version: 0.1.0

source:
  path: ../..

build:
  # Checks and submissions are compiled at run time, by the compiler that has built cltutor. So that
  # one comes from the host's prefix, whose path conda rewrites when it installs the package.
  script:
    - >
      cmake -B build-conda -G Ninja -DCMAKE_CXX_FLAGS=-O1 -DCMAKE_CXX_COMPILER="$PREFIX/bin/g++"
      -DCMAKE_LINKER="$PREFIX/bin/ld" -DCMAKE_PREFIX_PATH="$PREFIX" -DCLTUTOR_LLVM="$PREFIX"
      -DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF
    - cmake --build build-conda --target learner cltutor-class --parallel "$CPU_COUNT"
    - cmake --install build-conda --prefix "$PREFIX"

requirements:
  build:
    - cmake
    - ninja
  host:
    - gxx 16.2.*
    - sysroot_linux-64 2.34.*
    - binutils
    - clang 19.1.*
    - llvmdev 19.1.*
    - ocl-icd
    - opencl-headers
    - clhpp
    - catch2
    - cli11
    - cmark-gfm
    - cpp-httplib
    - fmt
    - icu
    - libabseil
    - libarchive
    - libpng
    - libseccomp
    - libutf8proc
    - nlohmann_json
    - tomlplusplus
    - xxhash
    - yaml-cpp
    - zlib
  run:
    - __glibc >=2.34
    - gxx 16.2.*
    - sysroot_linux-64 2.34.*
    - binutils
    - clang 19.1.*
    - pocl-cpu 7.1.*
    - opencl-headers
    - clhpp
    - ${{ pin_compatible("catch2", exact=True) }}
    - ${{ pin_compatible("cmark-gfm", exact=True) }}
    - ${{ pin_compatible("libseccomp") }}
    - bubblewrap
    - tzdata

tests:
  - script:
      - export CLTUTOR_CACHE=$PWD/cache CLTUTOR_WORKSPACE=$PWD/work CLTUTOR_NO_RESIDENT=1
      - cltutor check reduction --solution
      - timeout 3 cltutor serve --no-browser | grep '^http://127.0.0.1:'

about:
  summary: OpenCL course whose exercises say what is wrong, and why
  license: MIT
  license_file:
    - LICENSE
    - workbench/built/licences.txt
