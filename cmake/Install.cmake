# What `make install` and `make package` put in place. Every path in it is relative, so an installation can be moved.

set(generated_files)
# Has the command write a file about itself, from its table of options.
function(gcnkit_install_generated form destination)
  set(file ${PROJECT_BINARY_DIR}/${destination})
  cmake_path(GET destination PARENT_PATH folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  add_custom_command(OUTPUT ${file} COMMAND gcnkit --generate ${form} > ${file} DEPENDS gcnkit VERBATIM)
  install(FILES ${file} DESTINATION ${folder})
  set(generated_files ${generated_files} ${file} PARENT_SCOPE)
endfunction()

set(GCNKIT_ZSH_FOLDER share/zsh/site-functions CACHE STRING "Where zsh's completion goes, below the prefix")
gcnkit_install_generated(man share/man/man1/gcnkit.1)
gcnkit_install_generated(bash share/bash-completion/completions/gcnkit)
gcnkit_install_generated(zsh ${GCNKIT_ZSH_FOLDER}/_gcnkit)
add_custom_target(gcnkit_product ALL DEPENDS ${generated_files} gcnkit gcnkit_harness_shared)

set(CMAKE_INSTALL_MESSAGE NEVER)
install(TARGETS gcnkit gcnkit_harness_shared RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
# A private folder, which no loader searches until `gcnkit exec` names it. So it never shadows ROCm.
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/gcnkit DESTINATION lib USE_SOURCE_PERMISSIONS)
install(DIRECTORY macros DESTINATION share/gcnkit)
install(DIRECTORY docs/ DESTINATION share/doc/gcnkit)

foreach(header buffer harness inputs launch magic npy print recorded values)
  install(FILES host/harness/${header}.h DESTINATION include/gcnkit/harness)
endforeach()
install(DIRECTORY host/target DESTINATION include/gcnkit FILES_MATCHING PATTERN *.h)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(gcnkit-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES cmake/package/gcnkit-config.cmake cmake/package/AddKernel.cmake
              ${PROJECT_BINARY_DIR}/gcnkit-config-version.cmake
        DESTINATION lib/cmake/gcnkit)

# tools/package.sh builds the runtime for each of these in a folder of that name, beside this build's.
set(GCNKIT_FASTER_CPUS "" CACHE STRING "The levels of x86-64 that get a runtime of their own")
foreach(level ${GCNKIT_FASTER_CPUS})
  install(DIRECTORY ${PROJECT_BINARY_DIR}/../${level}/lib/gcnkit/ DESTINATION lib/gcnkit/glibc-hwcaps/${level}
          USE_SOURCE_PERMISSIONS)
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME gcnkit-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The gcnkit project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Toolkit for hand-written AMD GPU assembly")
set(CPACK_PACKAGE_DESCRIPTION "Macros, a checker, a test harness, and an emulator behind HIP's API.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# dpkg-shlibdeps would add Debian's ROCm for the harness, which gets its libamdhip64 from us or from the user's own.
execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE glibc)
string(REGEX MATCH "[0-9.]+" glibc "${glibc}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "clang-${LLVM_VERSION_MAJOR}, lld-${LLVM_VERSION_MAJOR}, libc6 (>= ${glibc}), libstdc++6 (>= 12), libzstd1, zlib1g")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++, libamdhip64-dev")
include(CPack)
