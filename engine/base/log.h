#pragma once

#include <string_view>

/// Diagnostics go to standard error, so that standard output holds only results.
namespace kiln::logging {

void setVerbose(bool verbose);
void debug(std::string_view message);
void warn(std::string_view message);

}  // namespace kiln::logging
