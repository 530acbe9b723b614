#pragma once

#include <string>

namespace kiln {

/// The Markdown reference of every key of an experiment.
std::string referencePage();

}  // namespace kiln
