# How the folders of grader/ become targets.

# The sources in some folders, without the tests that lie beside them.
function(sources_in result)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB files CONFIGURE_DEPENDS ${patterns})
  list(FILTER files EXCLUDE REGEX "_test\\.cpp$")
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# A folder's files are compiled as one, which takes a fraction of the time: they use the same
# templates. So two files of a folder cannot both have a private function of the same name.
# Subfolders that are named here count as part of their folder.
set(compiled_with_parent base/lab verdict/budgets execute/build execute/run cli/verify)
function(compile_by_folder target)
  get_target_property(files ${target} SOURCES)
  foreach(file IN LISTS files)
    cmake_path(GET file PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder OUTPUT_VARIABLE own)
    if(own IN_LIST compiled_with_parent)
      cmake_path(GET folder PARENT_PATH folder)
    endif()
    cmake_path(GET folder FILENAME group)
    if(file MATCHES "/api_[a-z]+\\.cpp$")  # These stand outside the tracer's namespace.
      set(group api)
    endif()
    set_source_files_properties("${file}" PROPERTIES UNITY_GROUP "${group}")
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CLTUTOR_BY_FOLDER} UNITY_BUILD_MODE GROUP)
endfunction()

# Lets the target include "FOLDER/...". It gets a folder with only a link to that one, since with
# all of grader/ on its path it could include anything.
function(show_folder target scope folder)
  set(visible "${CMAKE_CURRENT_BINARY_DIR}/visible/${folder}")
  file(MAKE_DIRECTORY "${visible}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${folder}" "${visible}/${folder}" SYMBOLIC)
  target_include_directories(${target} ${scope} "${visible}")
endfunction()

# The library of a folder and its subfolders. The other arguments are the folders that it may use.
function(add_part folder)
  sources_in(sources ${folder} ${folder}/*)
  add_library(cltutor_${folder} STATIC ${sources})
  show_folder(cltutor_${folder} PUBLIC ${folder})
  list(TRANSFORM ARGN PREPEND cltutor_)
  target_link_libraries(cltutor_${folder} PUBLIC ${ARGN})
  compile_by_folder(cltutor_${folder})
endfunction()

# For a folder LIST in which each file NAME.cpp has a function `type LIST::NAME()`, this makes the
# function all_LIST(), which `header` declares.
function(list_files target folder type header)
  cmake_path(GET folder FILENAME list)
  sources_in(names ${folder})
  list(TRANSFORM names REPLACE ".*/(.*)\\.cpp$" "\\1()")
  list(JOIN names ", " calls)
  list(TRANSFORM names PREPEND "${list}::")
  list(JOIN names ", " qualified)
  set(file "${CMAKE_CURRENT_BINARY_DIR}/${list}/all.cpp")
  file(CONFIGURE OUTPUT "${file}" @ONLY CONTENT "#include \"@header@\"
namespace cltutor::@list@ {
@type@ @calls@;  // NOLINT(readability-redundant-declaration): only where all is one file.
}
const std::vector<cltutor::@type@>& cltutor::all_@list@() {
  static const std::vector<@type@> all{@qualified@};
  return all;
}
")
  target_sources(${target} PRIVATE "${file}")
  compile_by_folder(${target})
endfunction()
