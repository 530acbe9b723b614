#include <fmt/format.h>

#include "app/cli/commands.h"
#include "engine/models/model_file.h"

namespace kiln::cli {

int simulate(const commands::SimulateRequest& request, const Context& context) {
  commands::simulate(readModel(request.model), request, context);
  return 0;
}

int predict(const commands::PredictRequest& request, const Context& context) {
  commands::predict(readModel(request.model), request, context);
  return 0;
}

int exportModel(const commands::ExportModelRequest& request, const Context& context) {
  fmt::print("{}\n", commands::exportModel(readModel(request.model), request, context).about);
  return 0;
}

int spectrum(const commands::SpectrumRequest& request, const Context& context) {
  if (request.rate) context.note(fmt::format("--rate makes the rate {}", *request.rate));
  commands::spectrum(request, context);
  return 0;
}

}  // namespace kiln::cli
