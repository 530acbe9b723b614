# Each fenced block of docs/library.md whose first line is a comment with a file name becomes that file.
file(REMOVE_RECURSE ${WORK})
file(READ ${CMAKE_CURRENT_LIST_DIR}/../../docs/library.md page)
while(page MATCHES "```[a-z]+\n(//|#) ([A-Za-z_]+\\.(cpp|txt))\n([^`]*)```(.*)$")
  file(WRITE ${WORK}/source/${CMAKE_MATCH_2} "${CMAKE_MATCH_4}")
  set(page "${CMAKE_MATCH_5}")
endwhile()

function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect pattern program)
  run(${CMAKE_COMMAND} -E env XDG_CACHE_HOME=${WORK}/cache ${WORK}/build/${program} ${ARGN})
  if(NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "${program} ${ARGN} printed:\n${output}")
  endif()
endfunction()

run(${CMAKE_COMMAND} --install ${KILN_BUILD} --prefix ${WORK}/prefix)
run(${CMAKE_COMMAND} -S ${WORK}/source -B ${WORK}/build -G Ninja -D CMAKE_PREFIX_PATH=${WORK}/prefix
  "-D CMAKE_CXX_FLAGS=-Wall -Wextra -Werror")
run(${CMAKE_COMMAND} --build ${WORK}/build)

expect("^sums 14 77\ngradient 2 12\n$" tensors)
set(devices cpu)
if(WITH_VULKAN)
  list(APPEND devices vulkan)
endif()
foreach(device IN LISTS devices)
  expect("accuracy (1|0\\.9[5-9])" train ${device})
  expect("^cube 27, slope 27\n$" own_op ${device})
endforeach()
