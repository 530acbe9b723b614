# The programs find their data in share/kiln beside their bin folder, in the build tree as when installed.
file(GLOB_RECURSE data CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/experiments/*.toml ${PROJECT_SOURCE_DIR}/resources/targets/*.png)
foreach(file IN LISTS data)
  configure_file(${PROJECT_SOURCE_DIR}/${file} ${PROJECT_BINARY_DIR}/share/kiln/${file} COPYONLY)
  cmake_path(GET file PARENT_PATH folder)
  install(FILES ${PROJECT_SOURCE_DIR}/${file} DESTINATION share/kiln/${folder})
endforeach()
