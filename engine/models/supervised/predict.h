#pragma once

#include "engine/data/source.h"
#include "engine/models/supervised/model.h"

namespace kiln::supervised {

/// CSV with a row for each case, in order, and a `prediction` column; docs/cli.md has the others.
std::string predictionTable(const Model& model, Device& device, const data::Source& source);

}  // namespace kiln::supervised
