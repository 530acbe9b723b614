#include "engine/io/npy.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/io/encoding.h"

namespace kiln {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

/// The text after "key:" in the header, which is a Python dictionary.
std::string_view valueOf(std::string_view header, std::string_view key) {
  const size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) throw Error(fmt::format("has a damaged header, without '{}'", key));
  return trimmed(header.substr(colon + 1));
}

Shape parseShape(std::string_view text) {
  if (!text.starts_with('(') || text.find(')') == std::string_view::npos) throw Error("has a damaged shape");
  Shape shape;
  for (std::string_view part : split(text.substr(1, text.find(')') - 1), ',')) {
    if (part.ends_with('L')) part.remove_suffix(1);
    if (const auto size = parseInteger(part))
      shape.push_back(*size);
    else if (!trimmed(part).empty())
      throw Error("has a damaged shape");
  }
  return shape;
}

/// From a description such as "<f4".
std::string storedType(std::string_view description) {
  constexpr std::string_view kinds = "uif";
  if (description.size() == 3 && description.ends_with("b1")) return "BOOL";
  if (description.size() == 3 && kinds.find(description[1]) != std::string_view::npos) {
    std::string dtype = fmt::format("{}{}", "UIF"[kinds.find(description[1])], 8 * (description[2] - '0'));
    if (StoredTensor::elementBytes(dtype) != 0) return dtype;
  }
  throw Error(fmt::format("holds the type '{}'; only bool, integer and float arrays can be read", description));
}

struct NpyParts {
  std::string_view header;
  std::string_view description;
  std::string_view data;
};

NpyParts partsOf(std::string_view content) {
  if (!content.starts_with(magic) || content.size() < 12) throw Error("is not a .npy file");
  const size_t lengthBytes = content[magic.size()] == 1 ? 2 : 4;
  uint32_t length = 0;
  std::memcpy(&length, &content[8], lengthBytes);
  content.remove_prefix(8 + lengthBytes);
  if (length > content.size()) throw Error("is cut short within its header");
  const std::string_view header = content.substr(0, length);
  const std::string_view data = content.substr(length);

  const std::string_view quoted = valueOf(header, "descr");
  if (quoted.find_first_of("'\"") != 0) throw Error("holds records; only bool, integer and float arrays can be read");
  return {header, quoted.substr(1, quoted.find(quoted[0], 1) - 1), data};
}

/// Each is padded with zeros: in bytes for the type S, and in UTF-32 for U.
std::optional<std::vector<std::string>> parseWords(std::string_view content) {
  const auto [header, description, data] = partsOf(content);
  if (description.size() < 3 || (description[1] != 'U' && description[1] != 'S')) return std::nullopt;
  const int64_t letters = parseInteger(description.substr(2)).value_or(0);
  if (letters < 1 || letters > std::ssize(data)) throw Error("has a damaged type");
  const int64_t width = letters * (description[1] == 'U' ? 4 : 1);
  const int64_t count = elementCount(parseShape(valueOf(header, "shape")));
  if (std::ssize(data) / width < count) throw Error("is cut short");
  std::vector<std::string> words;
  for (int64_t index = 0; index < count; ++index) {
    const std::string bytes(data.substr(index * width, width));
    const std::string word = description[1] == 'S' ? toUtf8(bytes) : fromUtf32(bytes, description[0] == '>');
    words.push_back(word.substr(0, word.find('\0')));
  }
  return words;
}

template <class Parse>
auto parseFile(const Path& path, const Parse& parseContent) {
  const std::string content = readFile(path);
  try {
    return parseContent(content);
  } catch (const Error& error) {
    throw InputError(path.string(), error.what());
  }
}

StoredTensor parse(std::string_view content) {
  const auto [header, description, data] = partsOf(content);
  StoredTensor tensor{storedType(description), parseShape(valueOf(header, "shape")), {}};
  const int64_t width = StoredTensor::elementBytes(tensor.dtype);
  const int64_t count = elementCount(tensor.shape);
  if (std::ssize(data) < count * width)
    throw Error(fmt::format("is cut short: it has {} of {} bytes of data", data.size(), count * width));

  tensor.bytes = data.substr(0, count * width);
  if (valueOf(header, "fortran_order").starts_with("True") && count > 0) {
    const Shape strides = denseStrides(tensor.shape);
    for (int64_t from = 0; from < count; ++from) {
      int64_t to = 0;
      for (int64_t axis = 0, rest = from; axis < std::ssize(strides); rest /= tensor.shape[axis++])
        to += rest % tensor.shape[axis] * strides[axis];
      std::copy_n(&data[from * width], width, &tensor.bytes[to * width]);
    }
  }
  for (int64_t i = 0; description[0] == '>' && i < count; ++i)
    std::reverse(&tensor.bytes[i * width], &tensor.bytes[(i + 1) * width]);
  return tensor;
}

}  // namespace

StoredTensor readNpy(const Path& path) { return parseFile(path, parse); }

std::optional<std::vector<std::string>> readNpyWords(const Path& path) { return parseFile(path, parseWords); }

std::vector<double> finiteValues(const StoredTensor& stored, const Path& path) {
  std::vector<double> values = stored.toDoubles();
  if (std::ranges::any_of(values, [](double value) { return std::isinf(static_cast<float>(value)); }))
    throw InputError(path.string(), "holds infinity");
  return values;
}

void writeNpy(const Path& path, const StoredTensor& tensor) {
  std::string header = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                   lowerCase(tensor.dtype).at(0), StoredTensor::elementBytes(tensor.dtype),
                                   fmt::join(tensor.shape, ", "), tensor.shape.size() == 1 ? "," : "");
  header.append(63 - (header.size() + 10) % 64, ' ').push_back('\n');
  const std::string versionAndLength{1, 0, static_cast<char>(header.size() % 256),
                                     static_cast<char>(header.size() / 256)};
  replaceFile(path, std::string(magic) + versionAndLength + header + tensor.bytes);
}

}  // namespace kiln
