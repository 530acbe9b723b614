#include "engine/io/npy.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fstream>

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

/// The header and the data.
std::pair<std::string_view, std::string_view> halvesOf(std::string_view content) {
  if (!content.starts_with(magic) || content.size() < 12) throw Error("is not a .npy file");
  const size_t lengthBytes = content[magic.size()] == 1 ? 2 : 4;
  uint32_t length = 0;
  std::memcpy(&length, &content[8], lengthBytes);
  content.remove_prefix(8 + lengthBytes);
  if (length > content.size()) throw Error("is cut short within its header");
  return {content.substr(0, length), content.substr(length)};
}

NpyParts partsOf(std::string_view content) {
  const auto [header, data] = halvesOf(content);
  const std::string_view quoted = valueOf(header, "descr");
  if (quoted.find_first_of("'\"") != 0) throw Error("holds records; only bool, integer and float arrays can be read");
  return {header, quoted.substr(1, quoted.find(quoted[0], 1) - 1), data};
}

bool describesWords(std::string_view description) {
  return description.size() >= 3 && (description[1] == 'U' || description[1] == 'S');
}

/// Of one value. `most` is the size of all the data.
int64_t widthOf(std::string_view description, int64_t most) {
  if (!describesWords(description)) return StoredTensor::elementBytes(storedType(description));
  const int64_t letters = parseInteger(description.substr(2)).value_or(0);
  if (letters < 1 || letters > most) throw Error("has a damaged type");
  return letters * (description[1] == 'U' ? 4 : 1);
}

/// It is padded with zeros: in bytes for the type S, and in UTF-32 for U.
std::string wordOf(std::string_view description, std::string bytes) {
  const std::string word =
      description[1] == 'S' ? toUtf8(std::move(bytes)) : fromUtf32(std::move(bytes), description[0] == '>');
  return word.substr(0, word.find('\0'));
}

std::optional<std::vector<std::string>> parseWords(std::string_view content) {
  const auto [header, description, data] = partsOf(content);
  if (!describesWords(description)) return std::nullopt;
  const int64_t width = widthOf(description, std::ssize(data));
  const int64_t count = elementCount(parseShape(valueOf(header, "shape")));
  if (std::ssize(data) / width < count) throw Error("is cut short");
  std::vector<std::string> words;
  words.reserve(count);
  for (int64_t index = 0; index < count; ++index)
    words.push_back(wordOf(description, std::string(data.substr(index * width, width))));
  return words;
}

bool takeMark(std::string_view& text, char mark) {
  text = trimmed(text);
  const bool found = text.starts_with(mark);
  if (found) text.remove_prefix(1);
  return found;
}

/// What follows a backslash in a string of Python's.
std::string takeEscape(std::string_view& text) {
  const char letter = text.front();
  text.remove_prefix(1);
  const size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
  if (digits == 0) return {letter == 'n' ? '\n' : letter == 't' ? '\t' : letter == 'r' ? '\r' : letter};
  uint32_t code = 0;
  const std::string_view number = text.substr(0, digits);
  std::from_chars(number.data(), number.data() + number.size(), code, 16);
  text.remove_prefix(number.size());
  return fromUtf32({reinterpret_cast<const char*>(&code), sizeof code}, false);
}

std::optional<std::string> takeString(std::string_view& text) {
  const char quote = takeMark(text, '"') ? '"' : '\'';
  if (quote == '\'' && !takeMark(text, quote)) return std::nullopt;
  std::string content;
  while (text.size() > 1 && text.front() != quote) {
    const char letter = text.front();
    text.remove_prefix(1);
    content += letter == '\\' ? takeEscape(text) : std::string{letter};
  }
  return takeMark(text, quote) ? std::optional(content) : std::nullopt;
}

struct RecordPart {
  std::string name;
  std::string description;
};

/// From a list such as [('a', '<f8'), ('b', '<U3')].
std::vector<RecordPart> takeRecordParts(std::string_view& text) {
  constexpr const char* refusal = "holds records whose fields are not all single numbers or strings";
  if (!takeMark(text, '[')) throw Error(refusal);
  std::vector<RecordPart> parts;
  do {
    const std::optional<std::string> name = takeMark(text, '(') ? takeString(text) : std::nullopt;
    const std::optional<std::string> description = takeMark(text, ',') ? takeString(text) : std::nullopt;
    if (!name || !description || !takeMark(text, ')')) throw Error(refusal);
    parts.push_back({*name, *description});
    takeMark(text, ',');
  } while (!takeMark(text, ']'));
  return parts;
}

/// The data begins with the field's first value.
NpyField fieldOf(const RecordPart& part, std::string_view data, int64_t count, int64_t stride) {
  const int64_t width = widthOf(part.description, std::ssize(data));
  if (describesWords(part.description)) {
    std::vector<std::string> words(count);
    for (int64_t index = 0; index < count; ++index)
      words[index] = wordOf(part.description, std::string(data.substr(index * stride, width)));
    return {part.name, std::move(words)};
  }
  StoredTensor numbers{storedType(part.description), {count}, std::string(count * width, '\0')};
  for (int64_t index = 0; index < count; ++index) {
    char* value = &numbers.bytes[index * width];
    std::copy_n(&data[index * stride], width, value);
    if (part.description[0] == '>') std::reverse(value, value + width);
  }
  return {part.name, std::move(numbers)};
}

std::vector<NpyField> parseRecords(std::string_view content) {
  const auto [raw, data] = halvesOf(content);
  const std::string header = toUtf8(std::string(raw));
  std::string_view rest = valueOf(header, "descr");
  const std::vector<RecordPart> parts = takeRecordParts(rest);
  const Shape shape = parseShape(valueOf(rest, "shape"));
  if (shape.size() != 1 || shape[0] < 1)
    throw Error(fmt::format("has records of the shape {}, not one or more rows", toString(shape)));
  int64_t stride = 0;
  for (const RecordPart& part : parts) {
    stride += widthOf(part.description, std::ssize(data));
    if (std::ssize(data) / stride < shape[0]) throw Error("is cut short");
  }
  std::vector<NpyField> fields;
  int64_t offset = 0;
  for (const RecordPart& part : parts) {
    fields.push_back(fieldOf(part, data.substr(offset), shape[0], stride));
    offset += widthOf(part.description, std::ssize(data));
  }
  return fields;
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

std::optional<std::vector<std::string>> readNpyWords(const Path& path) {
  return holdsNpyRecords(path) ? std::nullopt : parseFile(path, parseWords);
}

std::vector<double> finiteValues(const StoredTensor& stored, const Path& path) {
  std::vector<double> values = stored.toDoubles();
  if (std::ranges::any_of(values, [](double value) { return std::isinf(static_cast<float>(value)); }))
    throw InputError(path.string(), "holds infinity");
  return values;
}

bool holdsNpyRecords(const Path& path) {
  std::string start(32, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start.find("'descr': [") != std::string::npos;
}

std::vector<NpyField> readNpyRecords(const Path& path) { return parseFile(path, parseRecords); }

void writeNpy(const Path& path, const StoredTensor& tensor) { replaceFile(path, encodeNpy(tensor)); }

std::string encodeNpy(const StoredTensor& tensor) {
  std::string header = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                   lowerCase(tensor.dtype).at(0), StoredTensor::elementBytes(tensor.dtype),
                                   fmt::join(tensor.shape, ", "), tensor.shape.size() == 1 ? "," : "");
  header.append(63 - (header.size() + 10) % 64, ' ').push_back('\n');
  const std::string versionAndLength{1, 0, static_cast<char>(header.size() % 256),
                                     static_cast<char>(header.size() / 256)};
  return std::string(magic) + versionAndLength + header + tensor.bytes;
}

}  // namespace kiln
