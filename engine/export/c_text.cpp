#include "engine/export/c_text.h"

#include "engine/base/numbers.h"

namespace kiln {
namespace {

constexpr int64_t arrayAlignment = 8;

/// Whatever could end the literal, or form a trigraph, is escaped.
std::string cString(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text) {
    const bool isPlain = letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\' && letter != '?';
    literal += isPlain ? std::string(1, letter) : fmt::format("\\{:03o}", static_cast<uint8_t>(letter));
  }
  return literal + '"';
}

}  // namespace

void CText::addTable(std::string_view declaration, const std::vector<std::string>& items, int bytesEach) {
  constexpr size_t lineLength = 116;
  text += fmt::format("\n{}[{}] = {{", declaration, items.size());
  size_t column = lineLength;
  for (const std::string& item : items) {
    if (column + item.size() > lineLength) {
      text += "\n ";
      column = 0;
    }
    text += " " + item + ",";
    column += item.size() + 2;
  }
  text += "\n};\n";
  flashBytes += roundUp(std::ssize(items) * bytesEach, arrayAlignment);
}

void CText::addFloats(std::string_view name, std::span<const float> values) {
  std::vector<std::string> items;
  items.reserve(values.size());
  for (const float value : values) items.push_back(fmt::format("{:.8e}f", value));
  addTable(fmt::format("static const float {}", name), items, sizeof(float));
}

void CText::addStrings(std::string_view declaration, const std::vector<std::string>& strings) {
  std::vector<std::string> items;
  items.reserve(strings.size());
  for (const std::string& string : strings) {
    items.push_back(cString(string));
    flashBytes += std::ssize(string) + 1;
  }
  addTable(declaration, items, sizeof(uint32_t));
}

void CText::addBuffer(std::string_view type, std::string_view name, int64_t count, int64_t bytesEach) {
  text += fmt::format("static {} {}[{}];\n", type, name, count);
  ramBytes += roundUp(count * bytesEach, arrayAlignment);
}

void CText::addCode(std::string_view code, int64_t bytes) {
  text += '\n';
  text += code;
  flashBytes += bytes;
}

std::string cNumber(double value) { return fmt::format("{:#}", value); }

}  // namespace kiln
