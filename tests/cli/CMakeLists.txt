gpucast_tests(cli gpucast::cli nlohmann_json::nlohmann_json)

# What scripts/record_hangs.py left on an H100 and an H200, but for the pickles.
file(ARCHIVE_EXTRACT INPUT ${CMAKE_CURRENT_SOURCE_DIR}/real_hangs.tar.gz DESTINATION ${PROJECT_BINARY_DIR}/tests/real_hangs)
target_compile_definitions(cli_tests PRIVATE GPUCAST_REAL_HANGS="${PROJECT_BINARY_DIR}/tests/real_hangs")
