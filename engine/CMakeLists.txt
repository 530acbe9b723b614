find_package(Eigen3 REQUIRED NO_MODULE) # 3.4 and 5 both work, and 3.4 refuses a range of versions that holds both.
find_package(hwy CONFIG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
find_package(tomlplusplus REQUIRED)
# With the static library, cpu/blas.cpp is in time to keep it from starting threads. Arch has only the shared one.
find_library(OPENBLAS_LIBRARY NAMES libopenblas.a openblas REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET GLOBAL fftw3f)
pkg_check_modules(FORMATS REQUIRED IMPORTED_TARGET GLOBAL cgif GraphicsMagick sndfile)
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)
find_library(CADICAL_LIBRARY cadical REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(kiln_engine OBJECT ${sources})
target_link_libraries(kiln_engine PRIVATE
  ${CADICAL_LIBRARY} ${OPENBLAS_LIBRARY} Eigen3::Eigen PkgConfig::FFTW PkgConfig::FORMATS Threads::Threads fmt::fmt hwy::hwy
  nlohmann_json::nlohmann_json spdlog::spdlog tomlplusplus::tomlplusplus ZLIB::ZLIB)
target_include_directories(kiln_engine SYSTEM PRIVATE ${STB_INCLUDE_DIR})
compile_by_folder(kiln_engine <fmt/format.h>)
# GraphicsMagick's header puts many plain names into the global namespace.
set_source_files_properties(io/picture_file.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(base/system.cpp PROPERTIES COMPILE_DEFINITIONS KILN_VERSION="${PROJECT_VERSION}")

# The two -fno flags let loops with selects and square roots vectorise. They change no result.
set(kernels ${sources})
list(FILTER kernels INCLUDE REGEX "/engine/((.*/)?cpu/[^/]*|circuit/bit_planes|circuit/simulator|.*_cpu)\\.cpp$")
set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS
  "$<$<CONFIG:Release>:-O3>;-fno-math-errno;-fno-trapping-math" SKIP_PRECOMPILE_HEADERS ON)

if(KILN_SANITIZE)
  # The fuzzer is guided by the branches of all but the kernels.
  target_compile_options(kiln_engine PRIVATE -fsanitize=fuzzer-no-link)
  set_property(SOURCE ${kernels} APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
endif()
