include(${PROJECT_SOURCE_DIR}/cmake/Hip.cmake)

file(STRINGS ${GCNKIT_HIP_INCLUDE_DIR}/hip/hip_version.h hip_major REGEX "^#define HIP_VERSION_MAJOR")
string(REGEX MATCH "[0-9]+" hip_major "${hip_major}")

# What the command shares with the runtime.
add_library(gcnkit_hip_environment STATIC environment.cpp)
target_link_libraries(gcnkit_hip_environment PUBLIC gcnkit_target)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/environment\\.cpp$")
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(gcnkit_amdhip64 SHARED ${sources})
target_link_libraries(gcnkit_amdhip64 PRIVATE gcnkit_emu gcnkit_check gcnkit_hip_environment gcnkit_hip_headers)
target_compile_options(gcnkit_amdhip64 PRIVATE -Wno-deprecated-declarations) # it defines those too
# nodelete: the emulator's threads outlive a dlclose.
target_link_options(gcnkit_amdhip64 PRIVATE
  LINKER:--version-script=${exports},--undefined-version,-Bsymbolic,-z,nodelete)
set_target_properties(gcnkit_amdhip64 PROPERTIES
  OUTPUT_NAME amdhip64 SOVERSION ${hip_major} LINK_DEPENDS ${exports}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gcnkit)
# A name that no RPATH can lead elsewhere, for `gcnkit exec` to preload.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gcnkit)
file(CREATE_LINK libamdhip64.so.${hip_major} ${PROJECT_BINARY_DIR}/lib/gcnkit/libgcnkit-hip.so SYMBOLIC)
add_dependencies(gcnkit_hip gcnkit_amdhip64)
