#pragma once

#include "engine/export/formats.h"
#include "engine/models/supervised/model.h"

namespace kiln::linoss {

/// The encoder, each block as resources/c/oscillators.c reads it, and the head.
std::vector<float> deployedWeights(const supervised::Model& model, Device& device);

/// C99 that answers a whole series, or takes it a step at a time.
Exported toC(const supervised::Model& model, Device& device);

/// A web page that runs the model. Throws InputError if the request's examples are not of its data.
std::string toHtml(const supervised::Model& model, Device& device, const ExportRequest& request);

}  // namespace kiln::linoss
