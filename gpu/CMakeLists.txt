add_library(kiln_gpu OBJECT kernel.cpp)
target_link_libraries(kiln_gpu PRIVATE fmt::fmt)
if(NOT KILN_VULKAN)
  return()
endif()

find_package(glslang CONFIG REQUIRED)
find_path(VOLK_INCLUDE_DIR volk.h REQUIRED)
find_path(VKFFT_INCLUDE_DIR vkFFT.h PATH_SUFFIXES vkFFT VkFFT vkfft REQUIRED)
find_path(GLSLANG_C_INCLUDE_DIR glslang_c_interface.h PATH_SUFFIXES glslang/Include REQUIRED)

file(READ ${VKFFT_INCLUDE_DIR}/vkFFT.h vkfft)
string(REGEX MATCH "return (1[0-9][0-9][0-9][0-9]);" found "${vkfft}")
set(vkfft_version ${CMAKE_MATCH_1})
set(vkfft_folder ${VKFFT_INCLUDE_DIR})
if(vkfft_version EQUAL 10226)
  # This version lists glslang's resource limits by position, and lacks the nine that glslang 12 added.
  string(REPLACE "/* .maxDualSourceDrawBuffersEXT = */ 1," "1, 1, 1, 1, 1, 1, 1, 1, 1, {1}," vkfft "${vkfft}")
  set(vkfft_folder ${CMAKE_CURRENT_BINARY_DIR}/vkfft)
  file(WRITE ${vkfft_folder}/vkFFT.h.new "${vkfft}")
  file(COPY_FILE ${vkfft_folder}/vkFFT.h.new ${vkfft_folder}/vkFFT.h ONLY_IF_DIFFERENT)
elseif(NOT vkfft_version GREATER_EQUAL 10300)
  message(FATAL_ERROR "${VKFFT_INCLUDE_DIR}/vkFFT.h is neither VkFFT 1.2.26 nor 1.3 or later. "
    "Name another with -DVKFFT_INCLUDE_DIR=FOLDER, or build for the CPU alone with -DKILN_VULKAN=OFF.")
endif()

# some_name.glsl becomes the string someNameGlsl, in the header some_name.glsl.h.
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.glsl)
foreach(shader IN LISTS shaders)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${shader})
  file(READ ${PROJECT_SOURCE_DIR}/${shader} text)
  cmake_path(GET shader STEM name)
  while(name MATCHES "^([^_]*)_(.)(.*)$")
    string(TOUPPER ${CMAKE_MATCH_2} initial)
    set(name ${CMAKE_MATCH_1}${initial}${CMAKE_MATCH_3})
  endwhile()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${shader}.h @ONLY CONTENT
    "#pragma once\nnamespace kiln::gpu {\ninline constexpr const char* @name@Glsl = R\"glsl(@text@)glsl\";\n}\n")
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS gates/*.cpp kernels/*.cpp models/*.cpp vulkan/*.cpp)
target_sources(kiln_gpu PRIVATE ${sources})
compile_by_folder(kiln_gpu <fmt/format.h>)
target_include_directories(kiln_gpu SYSTEM PRIVATE ${VOLK_INCLUDE_DIR} ${vkfft_folder} ${GLSLANG_C_INCLUDE_DIR})
target_link_libraries(kiln_gpu PRIVATE
  glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits ${CMAKE_DL_LIBS})
# VkFFT only generates shader text; optimising it takes five times as long to build and gains nothing.
set_source_files_properties(kernels/fft.cpp PROPERTIES
  COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS KILN_VKFFT_VERSION=${vkfft_version} SKIP_PRECOMPILE_HEADERS ON)
# It defines Vulkan's function pointers, which the other files only declare.
set_source_files_properties(vulkan/api.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(KILN_SANITIZE)
  # glslang is built without type information.
  set_source_files_properties(vulkan/pipelines.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
endif()
