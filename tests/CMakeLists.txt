# Tests may look into every folder of the grader.
set(grader "${PROJECT_SOURCE_DIR}/grader")
include_directories("${grader}")
include_directories(SYSTEM ${OpenCL_INCLUDE_DIRS})
add_library(cltutor_test_main OBJECT test_main.cpp)
function(add_test_program name)
  add_executable(${name} ${ARGN})
  target_compile_options(${name} PRIVATE -O0)
  target_compile_definitions(${name} PRIVATE CLTUTOR_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE cltutor_test_main cltutor_catch cltutor_cli)
endfunction()

# The unit tests lie beside their code. The parts of the children that need no OpenCL are tested too.
file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS "${grader}/*_test.cpp")
if(NOT CLTUTOR_CLASSROOM)
  list(FILTER unit_tests EXCLUDE REGEX "/grader/classroom/")
endif()
set(child_parts children/checker/mismatch children/checker/conduct children/checker/conduct_reader
    simulator/engine/races simulator/engine/request_model children/student/command_graph
    children/student/launch_rules children/student/tape workbench/gate)
list(TRANSFORM child_parts REPLACE ".+" "${grader}/\\0.cpp")
add_test_program(unit-tests ${unit_tests} ${child_parts})
target_precompile_headers(unit-tests PRIVATE "${grader}/base/standard_library.hpp"
                          "${grader}/sdk/cltutor/catch.hpp")
target_link_libraries(unit-tests PRIVATE cltutor_quiz_exports)
add_test(NAME unit COMMAND unit-tests)

# A folder must not find the headers of one that stands above it.
set(seen_by_verdict "$<TARGET_PROPERTY:cltutor_verdict,INCLUDE_DIRECTORIES>")
add_test(NAME layers COMMAND_EXPAND_LISTS COMMAND "${CMAKE_CXX_COMPILER}" -E -x c++ /dev/null
         "-I$<JOIN:${seen_by_verdict},;-I>" -include render/style.hpp)
set_tests_properties(layers PROPERTIES PASS_REGULAR_EXPRESSION "render/style.hpp.*(No such|not found)")

# Tests of the whole program.
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_test_program(program-tests ${sources})
target_compile_definitions(program-tests PRIVATE CLTUTOR_PROGRAM_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
add_test(NAME learner COMMAND program-tests [learner])
add_test(NAME inspect COMMAND program-tests [inspect])
add_test(NAME author COMMAND program-tests [author])
add_test(NAME device COMMAND program-tests [device])
add_test(NAME chapters COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/chapters.py")

foreach(name grade regrade machine sandbox slurm hosted install mishaps handout simulator built_ins
        random_kernels findings marking projects assign serve examples setup resident ahead)
  add_test(NAME ${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/program/test_${name}.py")
endforeach()
add_executable(quiz-exports programs/quiz_exports.cpp)
target_link_libraries(quiz-exports PRIVATE cltutor_quiz_exports)
unoptimised(quiz-exports)
add_test(NAME quiz COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/program/test_quiz.py")
add_test(NAME lab-plots COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/lab_plots.sh" $<TARGET_FILE:cltutor>)

if(CLTUTOR_CLASSROOM)
  target_link_libraries(unit-tests PRIVATE cltutor_classroom)
  target_sources(program-tests PRIVATE classroom/warm_compiler_test.cpp)
  target_link_libraries(program-tests PRIVATE cltutor_classroom)
  add_test(NAME compiler COMMAND program-tests [compiler])

  add_executable(fuzz-readers fuzz/readers.cpp "${grader}/workbench/gate.cpp")
  if(CLTUTOR_FUZZ)
    target_link_options(fuzz-readers PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz-readers PRIVATE fuzz/replay.cpp)
  endif()
  target_link_libraries(fuzz-readers PRIVATE cltutor_classroom)
  unoptimised(fuzz-readers)
  add_test(NAME fuzz-corpus COMMAND fuzz-readers -runs=0 "${CMAKE_CURRENT_SOURCE_DIR}/fuzz/corpus")
endif()

# In a real browser.
set(web "${CMAKE_CURRENT_SOURCE_DIR}/web")
add_executable(figure-model programs/figure_model.cpp "${grader}/simulator/engine/request_model.cpp"
               "${grader}/children/student/launch_rules.cpp")
target_link_libraries(figure-model PRIVATE cltutor_verdict)
unoptimised(figure-model)
add_test(NAME figures COMMAND "${web}/test_figures.py" $<TARGET_FILE:figure-model>)
add_test(NAME reports COMMAND "${web}/test_reports.py")
add_executable(careless-program programs/careless.cpp)
target_compile_options(careless-program PRIVATE -g1 -O0)
target_link_libraries(careless-program PRIVATE cltutor_sdk OpenCL::OpenCL)
add_test(NAME workbench COMMAND "${web}/test_workbench.py")
add_test(NAME slides COMMAND "${web}/test_slides.py" "${PROJECT_BINARY_DIR}/slides-test")
add_test(NAME site-build COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target docs)
add_test(NAME site COMMAND "${web}/test_site.py" "${PROJECT_BINARY_DIR}/site")
set_tests_properties(site-build PROPERTIES FIXTURES_SETUP site)
set_tests_properties(site PROPERTIES FIXTURES_REQUIRED site)

# Without it the `inspect` test fails; scripts/test installs it.
find_library(CLBLAST_LIBRARY clblast)
if(CLBLAST_LIBRARY)
  add_executable(sample-program programs/sample.cpp)
  target_compile_options(sample-program PRIVATE -g1 -O0)
  target_link_libraries(sample-program PRIVATE OpenCL::OpenCL "${CLBLAST_LIBRARY}")
endif()

# By both lists, so that submissions for an exercise that does not exist fail.
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true "${PROJECT_SOURCE_DIR}/exercises/*/*"
     "${CMAKE_CURRENT_SOURCE_DIR}/submissions/*")
list(TRANSFORM folders REPLACE ".*/" "" OUTPUT_VARIABLE ids)
list(FILTER ids EXCLUDE REGEX "\\.")
list(REMOVE_DUPLICATES ids)
foreach(id IN LISTS ids)
  add_test(NAME trials-${id} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/trials.sh" $<TARGET_FILE:cltutor> ${id})
endforeach()
file(GLOB templates CONFIGURE_DEPENDS LIST_DIRECTORIES true "${PROJECT_SOURCE_DIR}/solutions/templates/*")
foreach(folder IN LISTS templates)
  cmake_path(GET folder FILENAME id)
  add_test(NAME template-${id} COMMAND cltutor verify ${id} --draws 1 --sample 4)
endforeach()
add_test(NAME mutants COMMAND cltutor verify --mutate --sample 6 --seed 1)

get_directory_property(tests TESTS)
set(variables "CLTUTOR_CACHE=${PROJECT_BINARY_DIR}/test-cache" "CLTUTOR_BUILD=${PROJECT_BINARY_DIR}")
set_tests_properties(${tests} PROPERTIES TIMEOUT 2400 ENVIRONMENT "${variables}")
# The longest go first, so that no core is idle at the end.
set_tests_properties(grade regrade machine sandbox slurm hosted install mishaps slides learner workbench PROPERTIES COST 100)
