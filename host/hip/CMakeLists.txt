include(${PROJECT_SOURCE_DIR}/cmake/Hip.cmake)
