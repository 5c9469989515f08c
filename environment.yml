# Everything needed to build, check and run hqlc. `./dev` installs it.
name: hqlc
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Toolchain
  - clangxx=21.1.8
  - clang-tools=21.1.8
  - compiler-rt=21.1.8
  - gxx_linux-64=14.4.0
  - cmake=4.4.4
  - ninja=1.13.2
  - mold=2.40.4
  - ccache=4.14
  - python=3.12
  - ruff=0.16.9
  - mypy=1.20.0
  # Parser and JIT
  - antlr=4.13.1
  - antlr-cpp-runtime=4.13.1
  - llvmdev=21.1.8
  - libxml2-devel=2.15.4
  # Storage and codecs
  - libsqlite=3.51.0=h0c1763c_0  # The last build that does not load ICU, 1.2 ms of every start.
  - orc=2.3.1
  - bzip2=1.0.8
  - isa-l=2.32.1
  - libdeflate=1.26
  - lz4-c=1.10.0
  - snappy=1.2.2
  - zlib=1.3.2
  - zstd=1.5.7
  - zstd-static=1.5.7
  # Text, numbers and hashes
  - fast_float=8.1.0
  - fmt=12.2.0
  - libhwy=1.4.0
  - libutf8proc=2.11.3
  - nlohmann_json=3.12.0
  - openssl=3.6.5
  - pcre2=10.47
  - pcre2-static=10.47
  - pugixml=1.15
  - simdjson=4.6.11
  - simdutf=8.2.0
  - xxhash=0.8.3
  # Interfaces
  - cli11=2.7.2
  - libedit=3.1.20260512
  - libboost-headers=1.91.0
  - libthrift=0.22.0
  - thrift-compiler=0.22.0
  - mimalloc=3.2.7
  - yaml-cpp-static=0.8.0
  # Tests. GoogleTest cannot be used: antlr-cpp-runtime overwrites its files with an older copy.
  - doctest=2.5.2
