# gcnkit::hip is ROCm's own headers and library, named with no run path. So one binary gets the emulator under
# `gcnkit exec`, and ROCm's runtime otherwise.
find_library(GCNKIT_ROCM_LIBRARY amdhip64 HINTS ${GCNKIT_HIP_INCLUDE_DIR}/../lib REQUIRED)
cmake_path(GET GCNKIT_ROCM_LIBRARY PARENT_PATH folder)
set(GCNKIT_ROCM_FOLDER ${folder} CACHE INTERNAL "")
add_library(gcnkit_hip INTERFACE)
add_library(gcnkit::hip ALIAS gcnkit_hip)
target_link_libraries(gcnkit_hip INTERFACE gcnkit_hip_headers -lamdhip64)
target_link_options(gcnkit_hip INTERFACE -L${GCNKIT_ROCM_FOLDER})

# Makes CTest start a program under `gcnkit exec`. DEVICE=auto|gpu|emu in ctest's environment chooses between the card
# and the emulator, which offers one device for each target.
function(gcnkit_run_on_devices program)
  set(launch [[GCNKIT_ARCH="${GCNKIT_ARCH:-all}" exec "$0" exec --device "${DEVICE:-auto}" -- "$@"]])
  set_property(TARGET ${program} PROPERTY CROSSCOMPILING_EMULATOR sh -c "${launch}" ${PROJECT_BINARY_DIR}/bin/gcnkit)
endfunction()

# Like gcnkit_add_tests, for tests that use HIP.
function(gcnkit_add_hip_tests name)
  gcnkit_add_tests(${name} gcnkit::hip ${ARGN})
  gcnkit_run_on_devices(${name}_test)
endfunction()
