#pragma once

#include <optional>
#include <variant>

#include "engine/base/files.h"
#include "engine/io/stored_tensor.h"

namespace kiln {

/// Reads bool, integer and float arrays, in either byte order and either axis order. Throws InputError otherwise.
StoredTensor readNpy(const Path& path);
/// Its values. Throws InputError if one is too large for a float.
std::vector<double> finiteValues(const StoredTensor& stored, const Path& path);
/// The texts of an array of strings, or nothing for an array of another type. Throws InputError.
std::optional<std::vector<std::string>> readNpyWords(const Path& path);

/// One field of an array of records, with a value for each.
struct NpyField {
  std::string name;
  std::variant<StoredTensor, std::vector<std::string>> values;
};

/// Whether the file begins as an array of records does.
bool holdsNpyRecords(const Path& path);
/// A 1-D array of records whose fields are single numbers or strings. Throws InputError otherwise.
std::vector<NpyField> readNpyRecords(const Path& path);

std::string encodeNpy(const StoredTensor& tensor);
void writeNpy(const Path& path, const StoredTensor& tensor);

}  // namespace kiln
