add_executable(kerf_planted planted.cpp)

if(NOT KERF_SANITIZE)
  # Only so that it is compiled and linted.
  add_library(kerf_sanitizer_hooks OBJECT hooks.cpp)
  target_compile_definitions(kerf_sanitizer_hooks PRIVATE _GLIBCXX_ASSERTIONS)
  return()
endif()

set_source_files_properties(hooks.cpp TARGET_DIRECTORY kerf_runner
                            PROPERTIES COMPILE_DEFINITIONS KERF_RUNS_KERNELS)
foreach(program kerf_cli kerf_runner kerf_tests kerf_gate_simulation kerf_planted kerf_replay kerf_fuzz)
  target_sources(${program} PRIVATE hooks.cpp)
endforeach()

# Boost.Xpressive clears a flag by way of a value that is outside its enum.
set_property(SOURCE ${PROJECT_SOURCE_DIR}/src/kerf/base/user_regex.cpp
             TARGET_DIRECTORY kerf APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=enum)
