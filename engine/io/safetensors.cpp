#include "engine/io/safetensors.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cstring>
#include <set>

#include "engine/base/checksum.h"
#include "engine/base/error.h"
#include "engine/base/text.h"

namespace kiln {
namespace {

using Json = nlohmann::json;
constexpr size_t lengthBytes = 8;

/// The format has the tensors fill the rest of the file exactly.
void checkLayout(const Json& header, uint64_t bytes) {
  std::multiset<std::pair<uint64_t, uint64_t>> extents;
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") continue;
    const auto [begin, end] = *extents.insert(entry.at("data_offsets").get<std::pair<uint64_t, uint64_t>>());
    if (begin > end || end > bytes) throw Error(fmt::format("is cut short: the tensor {} lies past its end", name));
  }
  uint64_t covered = 0;
  for (const auto& [begin, end] : extents) {
    if (begin != covered) throw Error(begin < covered ? "has tensors that overlap" : "has bytes between its tensors");
    covered = end;
  }
  if (covered != bytes) throw Error("has bytes after its last tensor");
}

StoredTensor parseTensor(const std::string& name, const Json& entry, std::string_view data) {
  StoredTensor tensor{entry.at("dtype").get<std::string>(), entry.at("shape").get<Shape>(), {}};
  const auto [begin, end] = entry.at("data_offsets").get<std::pair<uint64_t, uint64_t>>();
  const uint64_t width = StoredTensor::elementBytes(tensor.dtype);
  if (width != 0 && end - begin != width * elementCount(tensor.shape)) {
    throw Error(fmt::format("the tensor {} has {} bytes, which is not {} {}", name, end - begin, tensor.dtype,
                            toString(tensor.shape)));
  }
  tensor.bytes = data.substr(begin, end - begin);
  return tensor;
}

constexpr const char* checksumKey = "checksum";

/// Each entry has a sum of its own, so that other programs may reorder the file or add to it.
Json checksumsOf(const TensorFile& file) {
  Json sums{{"tensors", Json::object()}, {"metadata", Json::object()}};
  for (const auto& [name, tensor] : file.tensors) sums["tensors"][name] = checksumOf(tensor.bytes);
  for (const auto& [key, value] : file.metadata) sums["metadata"][key] = checksumOf(value);
  return sums;
}

/// Takes the checksum out of the metadata. Whether a tensor may be missing is for its reader to say.
void verifyChecksums(TensorFile& file) {
  const auto entry = file.metadata.extract(checksumKey);
  if (entry.empty()) return;
  const Json stored = Json::parse(entry.mapped(), nullptr, false);
  if (!stored.is_object()) {
    // Another program's entry of that name is unknown metadata.
    if (entry.mapped().find("\"tensors\"") != std::string::npos) throw Error("is damaged: its checksum cannot be read");
    return;
  }
  const auto refuse = [](const std::string& what) {
    throw Error(
        fmt::format("is damaged: {} does not match its checksum. If it was changed on purpose, remove '{}' "
                    "from the metadata",
                    what, checksumKey));
  };
  for (const auto& [name, sum] : stored.at("tensors").items()) {
    const auto found = file.tensors.find(name);
    if (found != file.tensors.end() && sum != checksumOf(found->second.bytes)) refuse("the tensor " + name);
  }
  for (const auto& [key, sum] : stored.at("metadata").items()) {
    const auto found = file.metadata.find(key);
    if (found == file.metadata.end() || sum != checksumOf(found->second)) refuse("the metadata '" + key + "'");
  }
}

template <class Map>
Map withoutPrefix(const Map& entries, const std::string& prefix) {
  Map found;
  for (const auto& [name, value] : entries) {
    if (name.starts_with(prefix)) found[name.substr(prefix.size())] = value;
  }
  return found;
}

}  // namespace

TensorFile TensorFile::read(const Path& path) { return decode(readFile(path), path.string()); }

TensorFile TensorFile::decode(std::string_view content, const std::string& source) {
  TensorFile file{.tensors = {}, .metadata = {}, .source = source};
  if (content.size() <= lengthBytes || content[lengthBytes] != '{')
    throw InputError(file.source, "is not a safetensors file");
  uint64_t length = 0;
  std::memcpy(&length, content.data(), lengthBytes);
  if (length > content.size() - lengthBytes)
    throw InputError(file.source, "is cut short: its header lies past its end");
  try {
    const Json header = Json::parse(content.substr(lengthBytes, length));
    const std::string_view data = content.substr(lengthBytes + length);
    checkLayout(header, data.size());
    for (const auto& [name, entry] : header.items()) {
      if (name == "__metadata__") {
        file.metadata = entry.get<std::map<std::string, std::string>>();
        continue;
      }
      file.tensors[name] = parseTensor(name, entry, data);
    }
    verifyChecksums(file);
  } catch (const Json::exception& error) {
    throw InputError(file.source, std::string("has a damaged header: ") + error.what());
  } catch (const Error& error) {
    throw InputError(file.source, error.what());
  }
  return file;
}

void TensorFile::write(const Path& path) const { replaceFile(path, encode()); }

std::string TensorFile::encode() const {
  Json header{{"__metadata__", metadata}};
  header["__metadata__"][checksumKey] = checksumsOf(*this).dump();
  std::string data;
  // Wide types go first, which leaves every tensor aligned.
  std::multimap<int, std::string, std::greater<>> byWidth;
  for (const auto& [name, tensor] : tensors) byWidth.emplace(StoredTensor::elementBytes(tensor.dtype), name);
  for (const auto& [width, name] : byWidth) {
    const StoredTensor& tensor = tensors.at(name);
    header[name] = {{"dtype", tensor.dtype},
                    {"shape", tensor.shape},
                    {"data_offsets", {data.size(), data.size() + tensor.bytes.size()}}};
    data += tensor.bytes;
  }
  std::string text = header.dump();
  text.append((8 - text.size() % 8) % 8, ' ');
  const uint64_t length = text.size();
  if (const size_t size = lengthBytes + length + data.size(); size > largestFile) {
    throw Error(fmt::format("the file would be {}, and the limit is {}; use a smaller model or pool",
                            formatBytes(static_cast<int64_t>(size)), formatBytes(largestFile)));
  }
  return std::string(reinterpret_cast<const char*>(&length), lengthBytes) + text + data;
}

Array TensorFile::array(const std::string& name, DType dtype) const {
  const auto found = tensors.find(name);
  if (found == tensors.end()) throw InputError(source, fmt::format("the tensor {} is missing", name));
  try {
    return found->second.to(dtype);
  } catch (const Error& error) {
    throw InputError(source, fmt::format("the tensor {} {}", name, error.what()));
  }
}

Array TensorFile::array(const std::string& name, const TensorType& type) const {
  Array values = array(name, type.dtype);
  if (values.shape() != type.shape) {
    throw InputError(source, fmt::format("the tensor {} has the shape {}, not {}", name, toString(values.shape()),
                                         toString(type.shape)));
  }
  return values;
}

const std::string& TensorFile::text(const std::string& key) const {
  const auto found = metadata.find(key);
  if (found == metadata.end()) throw InputError(source, fmt::format("the metadata has no '{}'", key));
  return found->second;
}

double TensorFile::number(const std::string& key) const {
  if (const auto value = parseReal(text(key))) return *value;
  throw InputError(source, fmt::format("the metadata '{}' is '{}', not a number", key, text(key)));
}

int TensorFile::integer(const std::string& key, int low, int high) const {
  if (const auto value = parseInteger(text(key)); value && *value >= low && *value <= high)
    return static_cast<int>(*value);
  throw InputError(
      source, fmt::format("the metadata '{}' is '{}', not a whole number from {} to {}", key, text(key), low, high));
}

void TensorFile::requireFormat(const std::string& key, int newest) const {
  if (metadata.contains(key) && number(key) > newest) {
    throw InputError(source,
                     fmt::format("has format {}, from a newer Kiln; this one reads up to {}", text(key), newest));
  }
}

void TensorFile::embed(const std::string& prefix, const TensorFile& other) {
  for (const auto& [name, tensor] : other.tensors) tensors[prefix + name] = tensor;
  for (const auto& [key, value] : other.metadata) metadata[prefix + key] = value;
}

TensorFile TensorFile::embedded(const std::string& prefix) const {
  return {withoutPrefix(tensors, prefix), withoutPrefix(metadata, prefix), source};
}

}  // namespace kiln
