#pragma once

#include "engine/models/neural_ca/model/rule.h"

namespace kiln::neural_ca {

/// C99 with the weights inside. Its first lines say how to use it.
std::string toC(const Rule& rule);

/// One page that runs the rule, to scratch, plant and turn.
std::string toHtml(const Rule& rule, Device& device, const std::string& title);

}  // namespace kiln::neural_ca
