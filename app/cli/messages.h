#pragma once

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "engine/base/error.h"

namespace kiln::cli {

/// Prints progress or a note to standard error. That it cannot be read any more is no reason to lose the work.
template <class... Arguments>
void say(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  std::fputs(fmt::format(format, std::forward<Arguments>(arguments)...).c_str(), stderr);
}

/// Throws Error if the results have not reached standard output.
inline void flushResults() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw Error("cannot write to standard output: " + std::generic_category().message(errno));
}

}  // namespace kiln::cli
