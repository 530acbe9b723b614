#pragma once

#include "engine/io/tables/table.h"

namespace kiln::tables {

/// A .npy array of records as a table, with headings unless its fields are called 1, 2, 3 and so on. The type of a
/// field says whether it holds numbers or words. Throws InputError.
Table tableOfRecords(const Path& path, const Options& options);

}  // namespace kiln::tables
