# One shared library holds the engine and both back ends, so that its users need none of its dependencies.
add_library(kiln_library SHARED devices.cpp families.cpp)
add_library(Kiln::Kiln ALIAS kiln_library)
set_target_properties(kiln_library PROPERTIES
  OUTPUT_NAME kiln EXPORT_NAME Kiln VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_libraries(kiln_library PRIVATE kiln_engine kiln_gpu fmt::fmt)
target_link_options(kiln_library PRIVATE LINKER:--exclude-libs,ALL $<$<NOT:$<BOOL:${KILN_SANITIZE}>>:LINKER:--no-undefined>)
target_compile_definitions(kiln_library PRIVATE KILN_WITH_VULKAN=$<BOOL:${KILN_VULKAN}>)
target_compile_features(kiln_library PUBLIC cxx_std_20)
target_include_directories(kiln_library INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

# kiln.h and what it includes; docs/library.md says which of their names are public.
set(headers
  app/library/kiln.h app/library/devices.h
  engine/base/error.h engine/base/random.h engine/base/thread_pool.h
  engine/compile/backend.h engine/compile/device.h
  engine/cpu/kernel.h
  engine/nn/gates.h engine/nn/losses.h engine/nn/modules.h engine/nn/optimizers.h engine/nn/schedules.h
  engine/tensor/array.h engine/tensor/ops.h engine/tensor/tensor.h
  gpu/kernel.h)
foreach(header IN LISTS headers)
  # Installed, they include each other under kiln/, so that a program's own engine/ or gpu/ cannot shadow them.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${header})
  file(READ ${PROJECT_SOURCE_DIR}/${header} text)
  string(REPLACE "#include \"" "#include \"kiln/" text "${text}")
  # Programs know this folder's headers as kiln.h and app/setup/devices.h.
  string(REPLACE app/library/ app/setup/ text "${text}")
  string(REPLACE app/library/kiln.h kiln.h header ${header})
  string(REPLACE app/library/ app/setup/ header ${header})
  file(CONFIGURE OUTPUT include/kiln/${header} @ONLY CONTENT "@text@")
endforeach()
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/include/kiln DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

include(CMakePackageConfigHelpers)
write_basic_package_version_file(KilnConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS kiln_library EXPORT Kiln)
install(EXPORT Kiln NAMESPACE Kiln:: FILE KilnConfig.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Kiln)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/KilnConfigVersion.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Kiln)
