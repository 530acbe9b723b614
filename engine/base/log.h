#pragma once

#include <string_view>

#include "engine/base/files.h"

/// Diagnostics go to standard error, so that standard output holds only results.
namespace kiln::logging {

void setVerbose(bool verbose);
/// Also keeps diagnostics in a file of bounded size, if it can be written. Call it before other threads start.
void keepIn(const Path& file);
void debug(std::string_view message);
void warn(std::string_view message);

}  // namespace kiln::logging
