add_library(kiln_gpu OBJECT kernel.cpp)
target_link_libraries(kiln_gpu PRIVATE fmt::fmt)
if(NOT KILN_VULKAN)
  return()
endif()

find_package(glslang CONFIG REQUIRED)
find_path(VOLK_INCLUDE_DIR volk.h REQUIRED)
find_file(VKFFT_HEADER vkFFT.h REQUIRED)

# VkFFT 1.2.26 lists glslang's resource limits by position, and lacks the nine that glslang 12 added.
file(READ ${VKFFT_HEADER} vkfft)
if(NOT vkfft MATCHES "return 10226;")
  message(FATAL_ERROR "${VKFFT_HEADER} is not VkFFT 1.2.26, whose faults this file and kernels/fft.cpp work around")
endif()
string(REPLACE "/* .maxDualSourceDrawBuffersEXT = */ 1," "1, 1, 1, 1, 1, 1, 1, 1, 1, {1}," vkfft "${vkfft}")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/vkFFT.h.new "${vkfft}")
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/vkfft)
file(COPY_FILE ${CMAKE_CURRENT_BINARY_DIR}/vkFFT.h.new ${CMAKE_CURRENT_BINARY_DIR}/vkfft/vkFFT.h ONLY_IF_DIFFERENT)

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
target_include_directories(kiln_gpu SYSTEM PRIVATE ${VOLK_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/vkfft)
target_link_libraries(kiln_gpu PRIVATE
  glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits ${CMAKE_DL_LIBS})
# VkFFT only generates shader text; optimising it takes five times as long to build and gains nothing.
set_source_files_properties(kernels/fft.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
# It defines Vulkan's function pointers, which the other files only declare.
set_source_files_properties(vulkan/api.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(KILN_SANITIZE)
  # glslang is built without type information.
  set_source_files_properties(vulkan/pipelines.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
endif()
