#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/base/files.h"

namespace kiln::test {

/// Code that reads what users bring. Whatever the bytes, it may only return or throw InputError.
struct Parser {
  std::string name;
  std::string fileName;
  /// Reads the file and puts its content to use. Nothing else is in its folder.
  std::function<void(const Path&)> read;
  /// Sound files to start mutating from.
  std::vector<std::string> examples;
};

std::vector<Parser> parsers();

/// Has a parser read some bytes through a file in `folder`, and returns whether it accepted them.
bool accepts(const Parser& parser, std::string_view content, const Path& folder);

}  // namespace kiln::test
