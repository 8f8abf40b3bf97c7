file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS kerf/*.cpp)
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS kerf/cli/*.cpp)
list(REMOVE_ITEM library_sources ${cli_sources})

# Makes FILE's text available to `#include "FILE.inc"` as one string literal.
function(kerf_embed file)
  file(READ ${file} text)
  file(CONFIGURE OUTPUT embedded/${file}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endfunction()
kerf_embed(kerf/advise/knobs.json)
kerf_embed(kerf/advise/knobs_nvidia.json)

# Makes the files under FOLDER that match the patterns after it available to
# `#include "NAME.inc"`, as a list of {path, text}.
function(kerf_embed_folder name folder)
  list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${patterns})
  foreach(file IN LISTS files)
    kerf_embed(${folder}/${file})
    string(APPEND entries "{\"${file}\",\n#include \"${folder}/${file}.inc\"\n},\n")
  endforeach()
  file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "@entries@" @ONLY)
endfunction()
kerf_embed_folder(device_headers device *.h)
kerf_embed_folder(page_assets kerf/render/html/assets *.css *.html *.js)

add_library(kerf STATIC ${library_sources})
set_target_properties(kerf PROPERTIES OUTPUT_NAME kerf_core)
target_include_directories(kerf PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(kerf SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded
                                               ${LLVM_INCLUDE_DIRS} ${SQLite3_INCLUDE_DIRS})
target_link_libraries(kerf PUBLIC fmt::fmt
                           PRIVATE LLVMSupport LLVMObject LLVMDemangle simdjson::simdjson nlohmann_json::nlohmann_json
                                   ${SQLite3_LIBRARIES} Threads::Threads)
# To read ELF and DWARF and to disassemble. No code generator is linked.
target_link_libraries(kerf PRIVATE LLVMObject LLVMDebugInfoDWARF LLVMDemangle LLVMAMDGPUDisassembler)
target_link_libraries(kerf PRIVATE tomlplusplus::tomlplusplus ZLIB::ZLIB)
# To read IR, inline it and promote its variables.
target_link_libraries(kerf PRIVATE LLVMAsmParser LLVMBitReader LLVMScalarOpts LLVMTransformUtils)
target_link_libraries(kerf PRIVATE ${CMAKE_DL_LIBS})
target_precompile_headers(kerf PRIVATE <algorithm> <filesystem> <functional> <map> <memory>
                          <optional> <ranges> <set> <span> <string> <variant> <vector> <fmt/format.h>)
set_source_files_properties(kerf/base/version.cpp PROPERTIES
                            SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_DEFINITIONS KERF_VERSION="${PROJECT_VERSION}")
if(NOT KERF_RELOCATABLE)
  set(build_tools ${LLVM_TOOLS_BINARY_DIR})
endif()
set_source_files_properties(kerf/toolchain/find_tool.cpp PROPERTIES
                            SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_DEFINITIONS KERF_BUILD_TOOLS="${build_tools}")

# Boost's exceptions name their header, and under conda that is inside this checkout.
set_source_files_properties(kerf/base/user_regex.cpp PROPERTIES
                            SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_OPTIONS -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)

# Every event of a trace passes through these.
set_source_files_properties(kerf/read/wave_files.cpp kerf/analyze/simd_replay.cpp
                            kerf/analyze/exposure.cpp kerf/analyze/sketch_waves.cpp
                            PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -O3)

# The search's inner loops, which vectorize only so.
set_source_files_properties(kerf/tune/gaussian_process.cpp PROPERTIES
                            SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-O3;-fno-trapping-math")

list(FILTER cli_sources EXCLUDE REGEX "/(main|terminal)\\.cpp$")
add_library(kerf_commands STATIC ${cli_sources})
target_link_libraries(kerf_commands PUBLIC kerf PRIVATE CLI11::CLI11)

add_executable(kerf_cli kerf/cli/main.cpp kerf/cli/terminal.cpp)
set_target_properties(kerf_cli PROPERTIES OUTPUT_NAME kerf)
target_link_libraries(kerf_cli PRIVATE kerf_commands)

# Optional, as Debian 12 has none. Without it, `kerf tui` says so.
find_package(ftxui 6 QUIET)
if(ftxui_FOUND)
  target_link_libraries(kerf_cli PRIVATE ftxui::component)
  set_source_files_properties(kerf/cli/terminal.cpp PROPERTIES COMPILE_DEFINITIONS KERF_HAS_FTXUI)
else()
  message(STATUS "FTXUI 6 was not found, so this kerf will have no terminal UI")
endif()

add_subdirectory(library)
add_subdirectory(runner)
add_dependencies(kerf_cli kerf_runner)
