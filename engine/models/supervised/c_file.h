#pragma once

#include "engine/export/c_text.h"
#include "engine/export/formats.h"
#include "engine/models/supervised/model.h"

namespace kiln::supervised {

/// What a family adds to the C file of a model of data.
struct CModel {
  std::string about;
  std::string remarks{};  ///< Comment lines that follow the sizes.
  /// Macros and declarations for the file's user, after those of resources/c/interface.c.
  std::string interface{};
  /// Defines `kiln_run`, as resources/c/predict.c declares it.
  CText code{};
};

/// The size of a `kiln_value`, which is a float unless the data lies too far from zero for that.
int cValueBytes(const data::Schema& schema);

/// C99 that goes from raw values to the answer, and states the memory that it takes.
Exported cFile(const Model& model, const CModel& own);

}  // namespace kiln::supervised
