cmake_minimum_required(VERSION 3.22)  # That of Ubuntu 22.04. The presets need 3.25.
project(cltutor VERSION 0.1.0 LANGUAGES CXX)

option(CLTUTOR_WERROR "Treat compiler warnings as errors" OFF)
option(CLTUTOR_BY_FOLDER "Compile each folder of the grader as one file" ON)
option(CLTUTOR_FUZZ "Link fuzz-readers with libFuzzer; the preset `sanitized` does" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# The program finds its parts in ../lib/cltutor.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CLTUTOR_PARTS "${PROJECT_BINARY_DIR}/lib/cltutor")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CLTUTOR_PARTS}")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${CLTUTOR_PARTS}")

add_compile_options(-Wall -Wextra $<$<BOOL:${CLTUTOR_WERROR}>:-Werror>)

function(reuse_header target library)
  target_precompile_headers(${target} REUSE_FROM ${library})
  get_target_property(type ${target} TYPE)
  if(type STREQUAL EXECUTABLE)  # The header was compiled with -fPIC, and does not fit -fPIE.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(${target} PRIVATE -fPIC)
  endif()
endfunction()

# What the students' edition holds, beside its exercises. None of it has an answer.
set(CLTUTOR_EDITION_PARTS CMakeLists.txt CMakePresets.json README.md CHANGELOG.md CONTRIBUTING.md
    LICENSE cltutor cmake docs grader hosted kernels labs lessons packaging scripts site slides
    template workbench .clang-format .devcontainer)

include(cmake/Dependencies.cmake)
enable_testing()
add_subdirectory(grader)
foreach(part lessons site slides tests)  # An edition may lack these.
  if(EXISTS "${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt")
    add_subdirectory(${part})
  endif()
endforeach()
include(cmake/Install.cmake)
