gpucast_library(runner USES core device replay validation)
if(NOT (NCCL_INCLUDE_DIR AND NCCL_LIBRARY))
  set_source_files_properties(collective_bench.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()

add_executable(gpucast-bench main.cpp)
target_link_libraries(gpucast-bench PRIVATE gpucast::runner)
set_target_properties(gpucast-bench PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
gpucast_warnings(gpucast-bench)
