# Each header in scalar/ and vector/ is a family of instructions. Its list is read from the header itself.
file(GLOB families CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} scalar/*.h vector/*.h)
set(lister ${PROJECT_SOURCE_DIR}/tools/list_instructions.py)
set(generated ${PROJECT_BINARY_DIR}/generated)
list(TRANSFORM families PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE headers)
list(TRANSFORM families REPLACE "(.*)/(.*)\\.h" "${generated}/steps_\\1_\\2.cpp" OUTPUT_VARIABLE steps)
list(APPEND steps ${generated}/step_tables.cpp)

add_custom_command(
  OUTPUT ${generated}/definitions.cpp ${steps}
  COMMAND Python3::Interpreter ${lister} ${generated} ${headers}
  DEPENDS ${lister} ${headers}
  COMMENT "Listing instructions"
  VERBATIM)
add_custom_target(gcnkit_instruction_lists DEPENDS ${generated}/definitions.cpp ${steps})
set(GCNKIT_STEP_SOURCES ${steps} PARENT_SCOPE)

gcnkit_add_layer(isa gcnkit_target)
target_sources(gcnkit_isa PRIVATE ${generated}/definitions.cpp)
add_dependencies(gcnkit_isa gcnkit_instruction_lists)
gcnkit_use_llvm(gcnkit_isa AMDGPUAsmParser AMDGPUDisassembler AMDGPUDesc AMDGPUInfo)
