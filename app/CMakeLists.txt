add_subdirectory(library)

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(kiln-cli ${sources})
target_link_libraries(kiln-cli PRIVATE Kiln::Kiln CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
compile_by_folder(kiln-cli <fmt/format.h>)
target_compile_options(kiln-cli PRIVATE -O0) # It only parses arguments; the work is in the library.
add_custom_command(TARGET kiln-cli POST_BUILD BYPRODUCTS ${PROJECT_BINARY_DIR}/kiln-cli.1
  COMMAND kiln-cli manual > ${PROJECT_BINARY_DIR}/kiln-cli.1)
install(TARGETS kiln-cli)

# The Python package loads this. It lies beside libkiln, in the build tree and in a wheel.
file(GLOB sources CONFIGURE_DEPENDS c_api/*.cpp)
add_library(kiln_c MODULE ${sources})
target_link_libraries(kiln_c PRIVATE Kiln::Kiln Threads::Threads fmt::fmt)
compile_by_folder(kiln_c <fmt/format.h>)
set_target_properties(kiln_c PROPERTIES INSTALL_RPATH $ORIGIN)

if(KILN_GUI)
  add_executable(kiln gui/main.cpp)
  target_link_libraries(kiln PRIVATE kiln_ui)
  install(TARGETS kiln)
endif()
