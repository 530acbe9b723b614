#pragma once

#include <map>

#include "engine/base/files.h"
#include "engine/io/stored_tensor.h"

namespace kiln {

/// The content of a safetensors file. Its accessors throw InputError, naming the file and the entry.
struct TensorFile {
  std::map<std::string, StoredTensor> tensors;
  std::map<std::string, std::string> metadata;
  std::string source;  ///< The file that it was read from, for messages.

  /// Refuses a file that does not match its checksum, if it has one.
  static TensorFile read(const Path& path);
  static TensorFile decode(std::string_view content, const std::string& source);
  /// The file's content, with a checksum of each entry. Throws Error past the limit of a file's size.
  [[nodiscard]] std::string encode() const;
  void write(const Path& path) const;

  [[nodiscard]] Array array(const std::string& name, DType dtype) const;
  [[nodiscard]] Array array(const std::string& name, const TensorType& type) const;
  [[nodiscard]] const std::string& text(const std::string& key) const;
  [[nodiscard]] double number(const std::string& key) const;
  [[nodiscard]] int integer(const std::string& key, int low, int high) const;
  /// Refuses a file whose version under this key is later than `newest`. A missing version is 1.
  void requireFormat(const std::string& key, int newest) const;

  /// Adds another file's entries, with their names prefixed; and takes them out again.
  void embed(const std::string& prefix, const TensorFile& other);
  [[nodiscard]] TensorFile embedded(const std::string& prefix) const;
};

}  // namespace kiln
