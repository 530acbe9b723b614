#pragma once

#include <string>

namespace kiln {

/// Text as UTF-8 without a byte-order mark. It may be UTF-16 with one, or the Windows-1252 that spreadsheets write.
std::string toUtf8(std::string text);
std::string fromUtf32(std::string text, bool bigEndian);

}  // namespace kiln
