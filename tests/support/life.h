#pragma once

#include "engine/models/logic_ca/model/rule.h"

namespace kiln::test {

/// Trains the Life preset on a rule, trying seeds until one is solved. Null if none is.
std::shared_ptr<const logic_ca::Rule> learnLife(const std::string& rule);

}  // namespace kiln::test
