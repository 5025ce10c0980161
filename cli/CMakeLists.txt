gpucast_library(cli USES core topology tracer study api report PRIVATE CLI11::CLI11)
target_compile_definitions(gpucast_cli PRIVATE GPUCAST_VERSION="${PROJECT_VERSION}")

add_executable(gpucast main.cpp)
target_link_libraries(gpucast PRIVATE gpucast::cli)
# Otherwise CMake pads the search path with empty entries, which make the loader search the current folder.
set_target_properties(gpucast PROPERTIES GPUCAST_EMBEDS ON BUILD_WITH_INSTALL_RPATH ON)
gpucast_warnings(gpucast)
if(TARGET gpucast-tracer)
  add_dependencies(gpucast gpucast-tracer)
endif()

if(TARGET gpucast::boosting)
  add_executable(gpucast-refit EXCLUDE_FROM_ALL refit_main.cpp)
  target_link_libraries(gpucast-refit PRIVATE gpucast::boosting fmt::fmt)
  gpucast_warnings(gpucast-refit)
endif()

add_executable(gpucast-refit-steps EXCLUDE_FROM_ALL refit_steps_main.cpp)
target_link_libraries(gpucast-refit-steps PRIVATE gpucast::api)
gpucast_warnings(gpucast-refit-steps)

add_executable(gpucast-refit-serving EXCLUDE_FROM_ALL refit_serving_main.cpp)
target_link_libraries(gpucast-refit-serving PRIVATE gpucast::report)
gpucast_warnings(gpucast-refit-serving)

# What find_package(gpucast) links. It holds the folders below, so a user needs none of their dependencies' headers.
add_library(gpucast_shared SHARED $<TARGET_OBJECTS:gpucast_cli> $<TARGET_OBJECTS:gpucast_api>)
target_link_libraries(gpucast_shared PRIVATE gpucast::cli CLI11::CLI11 fmt::fmt)
target_link_options(gpucast_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(gpucast_shared INTERFACE $<INSTALL_INTERFACE:include>)
target_compile_features(gpucast_shared INTERFACE cxx_std_20)
# A minor release keeps its source compatible, but not the layout of its structs. So each has its own soname, and a
# program never loads a library that it was not built for.
set_target_properties(gpucast_shared PROPERTIES OUTPUT_NAME gpucast EXPORT_NAME gpucast VERSION ${PROJECT_VERSION}
                                                SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
