include_directories(SYSTEM ${OpenCL_INCLUDE_DIRS} "${CLHPP_INCLUDE_DIR}" "${CLI11_INCLUDE_DIR}"
                    "${TOMLPP_INCLUDE_DIR}" "${XXHASH_INCLUDE_DIR}" ${PNG_INCLUDE_DIRS}
                    "${CMARK_GFM_INCLUDE_DIR}")
include(../cmake/Parts.cmake)

# Each folder is a target. It sees its own headers and those of the targets that it links, no others.
add_library(cltutor_sdk INTERFACE)
target_include_directories(cltutor_sdk INTERFACE sdk)

add_part(base)
target_link_libraries(cltutor_base PUBLIC cltutor_sdk fmt::fmt Threads::Threads
                      nlohmann_json::nlohmann_json)
target_precompile_headers(cltutor_base PRIVATE base/standard_library.hpp)

add_part(course base)
reuse_header(cltutor_course cltutor_base)

# From here on, code mostly waits for children. It is not optimised: a student waits for the build.
add_part(verdict course)
list_files(cltutor_verdict verdict/budgets Rule verdict/technique.hpp)
target_compile_options(cltutor_verdict PRIVATE -O0)
target_precompile_headers(cltutor_verdict PRIVATE base/standard_library.hpp)

function(unoptimised target)
  target_compile_options(${target} PRIVATE -O0)
  reuse_header(${target} cltutor_verdict)
endfunction()

add_part(execute verdict)
add_part(render verdict)
add_part(labs execute render)
foreach(part execute render labs)
  unoptimised(cltutor_${part})
endforeach()

# Practice needs nothing of quiz/exports, so a learner does not wait for that to build.
sources_in(quiz_sources quiz quiz/kinds)
add_library(cltutor_quiz STATIC ${quiz_sources})
show_folder(cltutor_quiz PUBLIC quiz)
target_link_libraries(cltutor_quiz PUBLIC cltutor_execute cltutor_render)
set_target_properties(cltutor_quiz PROPERTIES UNITY_BUILD ${CLTUTOR_BY_FOLDER} UNITY_BUILD_BATCH_SIZE 0)
unoptimised(cltutor_quiz)
sources_in(quiz_export_sources quiz/exports)
add_library(cltutor_quiz_exports STATIC ${quiz_export_sources})
target_link_libraries(cltutor_quiz_exports PUBLIC cltutor_quiz)
compile_by_folder(cltutor_quiz_exports)
unoptimised(cltutor_quiz_exports)

target_link_libraries(cltutor_render PRIVATE "${CMARK_GFM_LIBRARY}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS render/words.toml)
file(READ render/words.toml words)
file(CONFIGURE OUTPUT visible/render/words.inc CONTENT "R\"toml(@words@)toml\"" @ONLY)

# The grader compiles checks and submissions at run time, with the same compiler and libraries.
get_target_property(runtime_include_folders Catch2::Catch2 INTERFACE_INCLUDE_DIRECTORIES)
list(APPEND runtime_include_folders ${OpenCL_INCLUDE_DIRS} "${CLHPP_INCLUDE_DIR}")
list(REMOVE_DUPLICATES runtime_include_folders)
set(checker_libraries "$<TARGET_LINKER_FILE:fmt::fmt>" "$<TARGET_LINKER_FILE:PNG::PNG>")
if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
  list(APPEND checker_libraries "$<TARGET_LINKER_FILE:Catch2::Catch2>")
endif()
configure_file(execute/build/kit_config.hpp.in kit_config.hpp.in @ONLY)
file(GENERATE OUTPUT visible/execute/kit_config.hpp
     INPUT "${CMAKE_CURRENT_BINARY_DIR}/kit_config.hpp.in")

sources_in(cli_sources cli cli/verify)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(cltutor_cli STATIC ${cli_sources})
show_folder(cltutor_cli PUBLIC cli)
target_link_libraries(cltutor_cli PUBLIC cltutor_labs cltutor_quiz)
compile_by_folder(cltutor_cli)
unoptimised(cltutor_cli)

# Of each template, the linker keeps the first copy. With an unoptimised one, `list` takes twice as long.
add_executable(cltutor cli/main.cpp $<TARGET_OBJECTS:cltutor_course>)
target_link_libraries(cltutor PRIVATE cltutor_cli)

# What ./cltutor builds when `serve` or `lab` is first used, and all that a learner may use.
foreach(target for-serve for-lab learner)
  add_custom_target(${target})
  add_dependencies(${target} cltutor)
endforeach()
add_dependencies(learner for-serve for-lab)
if(HTTPLIB_FOUND)
  add_part(workbench execute render quiz)
  target_link_libraries(cltutor_workbench PRIVATE cltutor_httplib)
  unoptimised(cltutor_workbench)
  set_source_files_properties(workbench/http/server.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
  add_executable(cltutor-workbench cli/serve/main.cpp $<TARGET_OBJECTS:cltutor_course>)
  target_link_libraries(cltutor-workbench PRIVATE cltutor_cli cltutor_workbench)
  unoptimised(cltutor-workbench)
  add_dependencies(for-serve cltutor-workbench)
endif()

# The other processes.
add_library(cltutor_simulator INTERFACE)
show_folder(cltutor_simulator INTERFACE simulator)
add_library(cltutor_children INTERFACE)
show_folder(cltutor_children INTERFACE children)
target_link_libraries(cltutor_children INTERFACE cltutor_simulator)

# It is built whenever `parent` is.
function(child_of parent target)
  target_link_libraries(${target} PRIVATE cltutor_children ${ARGN})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CLTUTOR_PARTS}")
  compile_by_folder(${target})
  add_dependencies(${parent} ${target})
endfunction()
function(child)
  child_of(cltutor ${ARGV})
endfunction()
# For those that get the code of `base` from the student's library, which has the one channel.
set(base_headers $<TARGET_PROPERTY:cltutor_base,INTERFACE_INCLUDE_DIRECTORIES>)

sources_in(engine_sources simulator/engine)
add_library(cltutor_engine OBJECT ${engine_sources})
child(cltutor_engine cltutor_base)
target_compile_options(cltutor_engine PRIVATE -O2 -ftree-vectorize -fno-semantic-interposition)

sources_in(student_sources children/student simulator/driver)
add_library(cltutor_child SHARED ${student_sources})
child(cltutor_child cltutor_engine cltutor_base OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_include_directories(cltutor_child INTERFACE ${base_headers})
# Inline functions must not be replaced by the student's unoptimised or sanitised copies.
target_link_options(cltutor_child PRIVATE LINKER:-Bsymbolic-functions)
reuse_header(cltutor_child cltutor_base)

# The stand-in for libOpenCL goes by three names: its own, and those that programs ask for.
sources_in(inspected_sources children/inspected)
add_library(cltutor_inspected MODULE ${inspected_sources})
child(cltutor_inspected ${CMAKE_DL_LIBS})
set_target_properties(cltutor_inspected PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CLTUTOR_PARTS}/inspected" UNITY_BUILD OFF)
target_compile_options(cltutor_inspected PRIVATE -fno-exceptions -fno-sanitize=all)
target_link_options(cltutor_inspected PRIVATE LINKER:--as-needed LINKER:-soname,libOpenCL.so.1
                    "LINKER:--version-script,${CMAKE_CURRENT_SOURCE_DIR}/children/inspected/versions.map")
file(MAKE_DIRECTORY "${CLTUTOR_PARTS}/inspected")
foreach(name libOpenCL.so libOpenCL.so.1)
  file(CREATE_LINK libcltutor_inspected.so "${CLTUTOR_PARTS}/inspected/${name}" SYMBOLIC)
endforeach()

if(CLTUTOR_CLANG)
  sources_in(kernel_compiler_sources simulator/compiler)
  add_executable(cltutor-kernel-compiler ${kernel_compiler_sources})
  child(cltutor-kernel-compiler cltutor_base "${LLVM_LIBRARY}")
  target_include_directories(cltutor-kernel-compiler SYSTEM PRIVATE "${LLVM_INCLUDE_DIR}")
  target_compile_options(cltutor-kernel-compiler PRIVATE -O0 -fno-rtti)
  target_compile_definitions(cltutor-kernel-compiler PRIVATE NDEBUG CLTUTOR_CLANG="${CLTUTOR_CLANG}"
                             CLTUTOR_CLANG_HEADERS="${CLANG_RESOURCES}/include"
                             CLTUTOR_SPIRV="${SPIRV_TRANSLATOR}" CLTUTOR_LINKER="${CMAKE_LINKER}")
endif()

add_library(cltutor_catch OBJECT children/checker/run_catch.cpp)
target_link_libraries(cltutor_catch PUBLIC cltutor_children Catch2::Catch2)
target_compile_options(cltutor_catch PRIVATE -O0)  # A third of the build time, and never hot.

# What an exercise's check.cpp is linked with.
sources_in(checker_sources children/checker)
list(FILTER checker_sources EXCLUDE REGEX "/run_catch\\.cpp$")
add_library(cltutor_checker STATIC ${checker_sources})
child(cltutor_checker cltutor_catch cltutor_base PNG::PNG)
reuse_header(cltutor_checker cltutor_base)

sources_in(probe_sources children/probe)
add_executable(cltutor-probe ${probe_sources})
child(cltutor-probe cltutor_child fmt::fmt OpenCL::OpenCL ${CMAKE_DL_LIBS})

add_executable(cltutor-replay children/replayer/main.cpp)
child(cltutor-replay cltutor_child OpenCL::OpenCL)
target_compile_options(cltutor-replay PRIVATE -O0)  # It only makes calls.

# The probe that measures the labs. It goes without the tracer, which would be timed too.
sources_in(lab_probe_sources children/lab_probe)
add_executable(cltutor-lab-probe ${lab_probe_sources} children/student/devices.cpp)
child_of(for-lab cltutor-lab-probe cltutor_base OpenCL::OpenCL)
# Its serial loop races the device, and must not lose for the sake of a quick build.
set_source_files_properties(children/lab_probe/break_even.cpp PROPERTIES COMPILE_OPTIONS -O2)

if(CLTUTOR_CLASSROOM)
  add_executable(cltutor-confine children/confiner/main.cpp)
  target_link_libraries(cltutor-confine PRIVATE "${SECCOMP_LIBRARY}")
  add_executable(cltutor-compiler children/compiler/main.cpp)
  target_link_libraries(cltutor-compiler PRIVATE cltutor_children cltutor_child OpenCL::OpenCL)
  set_target_properties(cltutor-confine cltutor-compiler PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${CLTUTOR_PARTS}")

  add_part(classroom execute render)
  list_files(cltutor_classroom classroom/platforms Platform classroom/platforms/platform.hpp)
  target_link_libraries(cltutor_classroom PUBLIC LibArchive::LibArchive "${YAML_CPP_LIBRARY}"
                        "${UTF8PROC_LIBRARY}" ICU::i18n ICU::uc absl::time)
  target_link_libraries(cltutor_classroom PUBLIC cltutor_quiz_exports)
  unoptimised(cltutor_classroom)

  sources_in(class_command_sources cli/classroom)
  add_executable(cltutor-class ${class_command_sources})
  target_link_libraries(cltutor-class PRIVATE cltutor_cli cltutor_classroom)
  compile_by_folder(cltutor-class)
  unoptimised(cltutor-class)
  add_dependencies(cltutor-class cltutor cltutor-confine cltutor-compiler)
endif()

if(EXISTS "${PROJECT_SOURCE_DIR}/benchmarks")
  add_executable(model-order ../benchmarks/model_order.cpp)
  target_link_libraries(model-order PRIVATE cltutor_execute)
  unoptimised(model-order)
endif()
