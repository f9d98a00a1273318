find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
# LLVM's package looks for these, which nothing that we link needs, and says so each time that they are missing.
set(CMAKE_DISABLE_FIND_PACKAGE_CURL ON)
set(CMAKE_DISABLE_FIND_PACKAGE_LibEdit ON)
find_package(LLVM REQUIRED CONFIG)
if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "gcnkit needs LLVM 19 or newer, and found ${LLVM_VERSION} in ${LLVM_DIR}")
endif()

# Links LLVM components statically: our runtime is loaded into programs that have another LLVM.
function(gcnkit_use_llvm target)
  llvm_map_components_to_libnames(libraries ${ARGN})
  target_link_libraries(${target} PRIVATE ${libraries})
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
endfunction()

# HIP's headers only. Which libamdhip64 a program gets is decided when it starts.
find_path(GCNKIT_HIP_INCLUDE_DIR hip/hip_runtime_api.h HINTS ENV ROCM_PATH /opt/rocm PATH_SUFFIXES include REQUIRED)
add_library(gcnkit_hip_headers INTERFACE)
target_include_directories(gcnkit_hip_headers SYSTEM INTERFACE ${GCNKIT_HIP_INCLUDE_DIR})
target_compile_definitions(gcnkit_hip_headers INTERFACE __HIP_PLATFORM_AMD__)
