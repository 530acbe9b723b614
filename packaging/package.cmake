# The desktop's files, and the Debian package that `cpack` makes.
if(KILN_GUI)
  install(FILES ${CMAKE_CURRENT_LIST_DIR}/kiln.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
  install(FILES ${CMAKE_CURRENT_LIST_DIR}/kiln.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
  install(FILES ${CMAKE_CURRENT_LIST_DIR}/kiln.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
  # Qt loads these by name, so no tool finds them.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core")
endif()
install(FILES README.md ${CMAKE_CURRENT_LIST_DIR}/copyright DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/kiln)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/kiln)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME kiln)
set(CPACK_PACKAGE_CONTACT "The Kiln project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Kiln trains differentiable logic cellular automata, LinOSS models and layered
networks, on the CPU or a Vulkan GPU. It has a window, a command line and a C++ library.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, mesa-vulkan-drivers | vulkan-icd, shared-mime-info")
include(CPack)
