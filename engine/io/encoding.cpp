#include "engine/io/encoding.h"

#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <optional>

#include "engine/base/error.h"

namespace kiln {
namespace {

constexpr std::string_view unknownLetter = "\xef\xbf\xbd";

/// What is not valid in the encoding becomes `substitute`; without one, there is then no result.
std::optional<std::string> converted(std::string& text, const char* from, std::string_view substitute,
                                     size_t unit = 1) {
  iconv_t converter = iconv_open("UTF-8", from);
  if (reinterpret_cast<intptr_t>(converter) == -1) throw Error(std::string("this system cannot read text in ") + from);
  std::string result(3 * text.size(), '\0');
  char* in = text.data();
  char* out = result.data();
  size_t left = text.size();
  size_t room = result.size();
  while (iconv(converter, &in, &left, &out, &room) == static_cast<size_t>(-1) && !substitute.empty()) {
    in += std::min(unit, left);
    left -= std::min(unit, left);
    out = std::ranges::copy(substitute, out).out;
    room -= substitute.size();
  }
  iconv_close(converter);
  result.resize(result.size() - room);
  return left == 0 ? std::optional(std::move(result)) : std::nullopt;
}

}  // namespace

std::string fromUtf32(std::string text, bool bigEndian) {
  return converted(text, bigEndian ? "UTF-32BE" : "UTF-32LE", unknownLetter, 4).value();
}

std::string toUtf8(std::string text) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    return converted(text, "UTF-16", unknownLetter, 2).value();
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  if (std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80; })) return text;
  if (converted(text, "UTF-8", "")) return text;
  return converted(text, "WINDOWS-1252", unknownLetter).value();
}

}  // namespace kiln
