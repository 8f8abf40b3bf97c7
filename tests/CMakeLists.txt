find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS *_test.cpp)
list(FILTER unit_sources EXCLUDE REGEX "/tests/install/")
if(unit_sources)
  add_executable(kerf_tests ${unit_sources} simt/lowered.cpp simt/random_program.cpp simt/reference.cpp)
  target_include_directories(kerf_tests PRIVATE .)
  set_source_files_properties(simt/read_source_test.cpp PROPERTIES
                              COMPILE_DEFINITIONS KERF_TEST_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}/sources")
  target_link_libraries(kerf_tests PRIVATE kerf GTest::gtest_main)
  target_compile_options(kerf_tests PRIVATE -O0)
  # conda's GoogleTest needs the libstdc++ that is loaded, which is newer than the one linked to.
  target_link_options(kerf_tests PRIVATE LINKER:--allow-shlib-undefined)
  # CUDA's occupancy calculator is a header, and the oracle for kerf's model where it is installed.
  find_path(KERF_CUDA_INCLUDE cuda_occupancy.h HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda
            PATH_SUFFIXES include NO_CMAKE_FIND_ROOT_PATH)
  if(KERF_CUDA_INCLUDE)
    set_source_files_properties(target/nvidia_test.cpp PROPERTIES
                                COMPILE_OPTIONS -isystem${KERF_CUDA_INCLUDE})
  endif()
  add_test(NAME unit COMMAND kerf_tests)
endif()

add_executable(kerf_gate_simulation stats/gate_simulation.cpp)
target_link_libraries(kerf_gate_simulation PRIVATE kerf)
add_test(NAME gate_simulation COMMAND kerf_gate_simulation --quick)

add_subdirectory(install)
add_subdirectory(runner)
add_subdirectory(fuzz)
add_subdirectory(sanitize)

file(GLOB_RECURSE end_to_end_files CONFIGURE_DEPENDS test_*.py)
foreach(file ${end_to_end_files})
  cmake_path(GET file STEM name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -m pytest --quiet -rs ${file}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  # A match overrides the exit status, so it must take in pytest's whole count.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT KERF_BUILD_DIR=${PROJECT_BINARY_DIR}
                                          SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
endforeach()
