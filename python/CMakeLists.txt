# The package keeps its libraries in lib/ and the presets in share/kiln/.
# In the build tree it is made of links, so that PYTHONPATH=build/python imports it.
set(package ${PROJECT_BINARY_DIR}/python/kiln)
file(GLOB modules CONFIGURE_DEPENDS kiln/*.py kiln/py.typed)
file(REMOVE_RECURSE ${package})
file(MAKE_DIRECTORY ${package})
foreach(entry IN LISTS modules ITEMS ${PROJECT_BINARY_DIR}/lib ${PROJECT_BINARY_DIR}/share)
  cmake_path(GET entry FILENAME name)
  file(CREATE_LINK ${entry} ${package}/${name} SYMBOLIC)
endforeach()

# What a wheel holds. It can hold no links, so libkiln goes in once, under the name that libkiln_c asks for.
set(for_wheel COMPONENT python EXCLUDE_FROM_ALL)
install(FILES ${modules} DESTINATION kiln ${for_wheel})
install(TARGETS kiln_c DESTINATION kiln/lib ${for_wheel})
install(TARGETS kiln_library LIBRARY DESTINATION kiln/lib ${for_wheel} NAMELINK_SKIP)
install(CODE [[file(RENAME ${CMAKE_INSTALL_PREFIX}/kiln/lib/$<TARGET_FILE_NAME:kiln_library>
  ${CMAKE_INSTALL_PREFIX}/kiln/lib/$<TARGET_SONAME_FILE_NAME:kiln_library>)]] ${for_wheel})
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/kiln DESTINATION kiln/share ${for_wheel} PATTERN docs EXCLUDE)
