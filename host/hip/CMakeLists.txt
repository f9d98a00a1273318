include(${PROJECT_SOURCE_DIR}/cmake/Hip.cmake)

# What the command shares with the runtime.
add_library(gcnkit_hip_environment STATIC environment.cpp)
target_link_libraries(gcnkit_hip_environment PUBLIC gcnkit_support)

# All that is made below lands in one private folder, and finds the rest beside itself.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gcnkit)
set(majors 5 6 7)

set(generated ${CMAKE_CURRENT_BINARY_DIR})
set(lists ${generated}/table.c)
foreach(major ${majors})
  list(APPEND lists ${generated}/hip${major}.map ${generated}/hip${major}.c)
endforeach()
set(write_lists ${PROJECT_SOURCE_DIR}/tools/write_hip_symbols.py ${CMAKE_CURRENT_SOURCE_DIR}/sonames/symbols.txt)
add_custom_command(OUTPUT ${lists} COMMAND Python3::Interpreter ${write_lists} ${generated} DEPENDS ${write_lists} VERBATIM)

# libgcnkit-hip.so, the emulator. It serves every version of HIP.
file(GLOB sources CONFIGURE_DEPENDS *.cpp services/*.cpp)
list(FILTER sources EXCLUDE REGEX "/environment\\.cpp$")
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(gcnkit_amdhip64 SHARED ${sources} ${generated}/table.c)
target_link_libraries(gcnkit_amdhip64 PRIVATE gcnkit_emu gcnkit_check gcnkit_hip_environment gcnkit_hip_headers)
gcnkit_precompile_headers(gcnkit_amdhip64)
# It defines the deprecated functions too. Programs call it with the enumerators and structs of other versions.
target_compile_options(gcnkit_amdhip64 PRIVATE -Wno-deprecated-declarations -fno-sanitize=enum,function)
# nodelete: the emulator's threads outlive a dlclose.
target_link_options(gcnkit_amdhip64 PRIVATE LINKER:--version-script=${exports},-z,nodelete)
if(NOT GCNKIT_SANITIZE) # whose runtime is in the program
  target_link_options(gcnkit_amdhip64 PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(gcnkit_amdhip64 PROPERTIES OUTPUT_NAME gcnkit-hip LINK_DEPENDS ${exports})

# Second names: for a per-thread default stream, for the old layout of properties, and the two C++ ones of HIP 5.
foreach(name EventRecord GetProcAddress LaunchHostFunc LaunchKernel Memcpy Memcpy2D Memcpy2DAsync MemcpyAsync
             MemcpyFromSymbol MemcpyFromSymbolAsync MemcpyToSymbol MemcpyToSymbolAsync Memset Memset2D Memset2DAsync
             MemsetAsync StreamAddCallback StreamGetCaptureInfo StreamGetFlags StreamGetPriority StreamIsCapturing StreamQuery
             StreamSynchronize StreamWaitEvent)
  target_link_options(gcnkit_amdhip64 PRIVATE LINKER:--defsym=hip${name}_spt=hip${name})
endforeach()
set(parameters P18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_)
target_link_options(gcnkit_amdhip64 PRIVATE
  LINKER:--defsym=hipGetDevicePropertiesR0000=hipGetDeviceProperties
  LINKER:--defsym=_Z24hipExtModuleLaunchKernel${parameters}j=hipExtModuleLaunchKernel
  LINKER:--defsym=_Z24hipHccModuleLaunchKernel${parameters}=hipHccModuleLaunchKernel)

# libamdhip64.so.N; see write_hip_symbols.py.
foreach(major ${majors})
  set(library gcnkit_soname${major})
  add_library(${library} SHARED ${generated}/hip${major}.c)
  target_link_libraries(${library} PRIVATE gcnkit_amdhip64)
  target_compile_options(${library} PRIVATE -O0 -fno-builtin -fno-sanitize=all)
  target_link_options(${library} PRIVATE LINKER:--version-script=${generated}/hip${major}.map,-z,nodelete)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME amdhip64 SUFFIX .so.${major} C_VISIBILITY_PRESET default
    LINK_DEPENDS ${generated}/hip${major}.map INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
  list(APPEND libraries ${library})
endforeach()
# The name without a number is the version of our headers.
file(STRINGS ${GCNKIT_HIP_INCLUDE_DIR}/hip/hip_version.h hip_major REGEX "^#define HIP_VERSION_MAJOR")
string(REGEX MATCH "[0-9]+" hip_major "${hip_major}")
set(GCNKIT_HIP_MAJOR ${hip_major} CACHE INTERNAL "")
file(MAKE_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
file(CREATE_LINK libamdhip64.so.${hip_major} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libamdhip64.so SYMBOLIC)

# The dynamic loader runs this apart from the program, where no sanitizer's runtime is.
add_library(gcnkit_redirect MODULE sonames/redirect.cpp)
target_include_directories(gcnkit_redirect PRIVATE ${PROJECT_SOURCE_DIR}/host)
target_compile_options(gcnkit_redirect PRIVATE -fno-sanitize=all -fno-exceptions)
target_link_options(gcnkit_redirect PRIVATE -fno-sanitize=all)
target_link_libraries(gcnkit_redirect PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(gcnkit_redirect PROPERTIES OUTPUT_NAME gcnkit-redirect)

add_custom_target(gcnkit_runtime)
add_dependencies(gcnkit_runtime ${libraries} gcnkit_redirect)
add_dependencies(gcnkit_hip gcnkit_runtime)
