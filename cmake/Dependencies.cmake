# Everything comes from the system's packages or from conda-forge's; scripts/setup installs them.
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Catch2 REQUIRED)
find_path(CLHPP_INCLUDE_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS} REQUIRED)
find_path(CMARK_GFM_INCLUDE_DIR cmark-gfm.h REQUIRED)
find_library(CMARK_GFM_LIBRARY cmark-gfm REQUIRED)
find_package(PNG REQUIRED)

# These are used as headers only.
find_path(CLI11_INCLUDE_DIR CLI/CLI.hpp REQUIRED)
find_path(TOMLPP_INCLUDE_DIR toml++/toml.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

include("${CMAKE_CURRENT_LIST_DIR}/Llvm.cmake")

# Only the workbench needs cpp-httplib. Debian compiles it, with flags that its header must see too.
find_path(HTTPLIB_INCLUDE_DIR httplib.h)
find_library(HTTPLIB_LIBRARY cpp-httplib PATHS "${HTTPLIB_INCLUDE_DIR}/.." NO_DEFAULT_PATH
             PATH_SUFFIXES lib lib64 lib/${CMAKE_LIBRARY_ARCHITECTURE})
set(HTTPLIB_FOUND OFF)
if(HTTPLIB_INCLUDE_DIR)
  set(HTTPLIB_FOUND ON)
  add_library(cltutor_httplib INTERFACE)
  target_include_directories(cltutor_httplib SYSTEM INTERFACE "${HTTPLIB_INCLUDE_DIR}")
  if(HTTPLIB_LIBRARY)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(COMPILED_HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)
    target_link_libraries(cltutor_httplib INTERFACE PkgConfig::COMPILED_HTTPLIB)
    if(crypto IN_LIST COMPILED_HTTPLIB_STATIC_LIBRARIES)  # Newer headers call it themselves.
      target_link_libraries(cltutor_httplib INTERFACE crypto)
    endif()
  endif()
else()
  message(STATUS "cpp-httplib is missing: `serve` is left out")
endif()

# Only the commands for classes need these.
find_package(LibArchive QUIET)
find_library(YAML_CPP_LIBRARY yaml-cpp)
find_library(UTF8PROC_LIBRARY utf8proc)
find_library(SECCOMP_LIBRARY seccomp)
find_package(ICU QUIET COMPONENTS i18n uc)
find_package(absl QUIET)
set(CLTUTOR_CLASSROOM OFF)
if(LibArchive_FOUND AND YAML_CPP_LIBRARY AND UTF8PROC_LIBRARY AND SECCOMP_LIBRARY AND ICU_FOUND
   AND absl_FOUND)
  set(CLTUTOR_CLASSROOM ON)
else()
  message(STATUS "libarchive, yaml-cpp, utf8proc, ICU, Abseil or libseccomp is missing: "
                 "`grade`, `export`, `submit` and `handout` are left out")
endif()
