# The programs find their data in share/kiln beside their bin folder, in the build tree as when installed.
file(GLOB_RECURSE data CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/experiments/*.toml ${PROJECT_SOURCE_DIR}/resources/targets/*.png
  ${PROJECT_SOURCE_DIR}/resources/examples/*.npy ${PROJECT_SOURCE_DIR}/resources/gallery/*)
list(APPEND data docs/tour.md docs/keys.md docs/glossary.md) # For the Help menu.
foreach(file IN LISTS data)
  configure_file(${PROJECT_SOURCE_DIR}/${file} ${PROJECT_BINARY_DIR}/share/kiln/${file} COPYONLY)
  cmake_path(GET file PARENT_PATH folder)
  install(FILES ${PROJECT_SOURCE_DIR}/${file} DESTINATION share/kiln/${folder})
endforeach()

# The parts of exported pages and C files become strings in the library, so exporting needs no toolchain.
find_program(KILN_WASM_COMPILER clang++ REQUIRED DOC "A clang that can link WebAssembly")
function(add_wasm name)
  set(module ${CMAKE_CURRENT_BINARY_DIR}/${name}.wasm)
  add_custom_command(OUTPUT ${module} DEPENDS web/${name}.cpp c/maths.c c/oscillators.c VERBATIM
    COMMAND ${KILN_WASM_COMPILER} --target=wasm32 -std=c++20 -O2 -Wall -Wextra $<$<BOOL:${KILN_WERROR}>:-Werror>
      -ffreestanding -nostdlib -fno-exceptions -fno-rtti -mbulk-memory -Wl,--no-entry,--strip-all,--export=__heap_base
      ${ARGN} ${CMAKE_CURRENT_SOURCE_DIR}/web/${name}.cpp -o ${module} COMMAND_EXPAND_LISTS)
  set(wasm ${wasm} ${module} PARENT_SCOPE)
endfunction()
add_wasm(runtime -Wl,--export=runLinoss,--export=stepAutomaton)
add_wasm(neural -Wl,--export=stepNeural -msimd128)
# resources/FOLDER/files.h holds the files as strings in the namespace kiln::FOLDER.
function(embed folder)
  set(header ${PROJECT_BINARY_DIR}/generated/resources/${folder}/files.h)
  add_custom_command(OUTPUT ${header} DEPENDS ${ARGN} embed.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DFILES=${ARGN}" -DSPACE=${folder} -DOUTPUT=${header}
      -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
  set(headers ${headers} ${header} PARENT_SCOPE)
endfunction()
file(GLOB web_parts CONFIGURE_DEPENDS web/*.html web/*.css web/*.js)
file(GLOB c_parts CONFIGURE_DEPENDS c/*.c)
embed(web ${web_parts} ${wasm})
embed(c ${c_parts})
add_custom_target(kiln_web DEPENDS ${headers})
add_dependencies(kiln_engine kiln_web)
