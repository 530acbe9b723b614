#pragma once

#include <CLI/App.hpp>

#include <string>

namespace kiln::cli {

/// The manual page of the program and its commands, in roff.
std::string manualPage(const CLI::App& program);

}  // namespace kiln::cli
