#pragma once

#include <CLI/App.hpp>

#include <string>
#include <vector>

namespace kiln::cli {

/// What the last of the words after the program's name may become. The choice "<files>" asks the shell for those too.
std::vector<std::string> completions(const CLI::App& program, const std::vector<std::string>& words);

}  // namespace kiln::cli
