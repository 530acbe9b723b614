# The programs find their data in share/kiln beside their bin folder, in the build tree as when installed.
file(GLOB_RECURSE data CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/experiments/*.toml ${PROJECT_SOURCE_DIR}/resources/targets/*.png
  ${PROJECT_SOURCE_DIR}/resources/examples/*.npy)
foreach(file IN LISTS data)
  configure_file(${PROJECT_SOURCE_DIR}/${file} ${PROJECT_BINARY_DIR}/share/kiln/${file} COPYONLY)
  cmake_path(GET file PARENT_PATH folder)
  install(FILES ${PROJECT_SOURCE_DIR}/${file} DESTINATION share/kiln/${folder})
endforeach()

# The parts of an exported page become strings in the library, so exporting needs no toolchain.
find_program(KILN_WASM_COMPILER clang++ REQUIRED DOC "A clang that can link WebAssembly")
set(wasm ${CMAKE_CURRENT_BINARY_DIR}/runtime.wasm)
add_custom_command(OUTPUT ${wasm} DEPENDS web/runtime.cpp VERBATIM
  COMMAND ${KILN_WASM_COMPILER} --target=wasm32 -std=c++20 -O2 -Wall -Wextra $<$<BOOL:${KILN_WERROR}>:-Werror>
    -ffreestanding -nostdlib -fno-exceptions -fno-rtti -mbulk-memory
    -Wl,--no-entry,--strip-all,--export=runLinoss,--export=stepAutomaton,--export=__heap_base
    ${CMAKE_CURRENT_SOURCE_DIR}/web/runtime.cpp -o ${wasm} COMMAND_EXPAND_LISTS)
file(GLOB parts CONFIGURE_DEPENDS web/*.html web/*.js)
set(header ${PROJECT_BINARY_DIR}/generated/resources/web/files.h)
add_custom_command(OUTPUT ${header} DEPENDS ${parts} ${wasm} web/embed.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} "-DFILES=${parts};${wasm}" -DOUTPUT=${header} -P ${CMAKE_CURRENT_SOURCE_DIR}/web/embed.cmake)
add_custom_target(kiln_web DEPENDS ${header})
add_dependencies(kiln_engine kiln_web)
