#pragma once

#include "engine/models/supervised/model.h"

namespace kiln::linoss {

/// A web page that runs the model. Throws InputError if it reads words.
std::string toHtml(const supervised::Model& model, Device& device, const std::string& title);

}  // namespace kiln::linoss
