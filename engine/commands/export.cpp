#include <fmt/format.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/commands/apply.h"
#include "engine/export/formats.h"
#include "engine/models/model_file.h"
#include "engine/runs/destination.h"
#include "engine/runs/inputs.h"
#include "engine/train/run_folder.h"

namespace kiln::commands {
namespace {

RunFolder runAround(const Path& model) {
  return RunFolder(is_directory(model) ? model : absolute(model).parent_path());
}

/// Whether the model is, or lies in, a run that still has the pictures that it learned from.
bool hasItsPictures(const Path& model) {
  if (model.empty() || !runAround(model).wasBegun()) return false;
  const Path folder = runAround(model).path();
  const Experiment experiment = loadStoredExperiment(folder, {}, false);
  return experiment.learnsFromData() && experiment.data.isForPictures() && check(experiment).empty() &&
         changedInputs(folder, experiment).empty();
}

/// The data of the run that the model is, or lies in.
std::shared_ptr<const data::Dataset> dataOfRun(const Path& model) {
  const RunFolder run = runAround(model);
  if (!run.wasBegun()) throw InputError(model.string(), "--examples needs a run folder, which says where the data is");
  const Experiment experiment = loadStoredExperiment(run.path());
  requireStoredInputs(run.path(), experiment);
  return experiment.family->read(experiment).data;
}

ModelFormat formatNamed(const std::string& name) {
  const std::vector<std::string> names = modelFormatNames();
  const auto found = std::ranges::find(names, lowerCase(name));
  if (found == names.end())
    throw InputError("--format", fmt::format("must be one of {}, not '{}'", joined(names, ", "), name));
  return static_cast<ModelFormat>(found - names.begin());
}

}  // namespace

Exported exportModel(const TensorFile& model, const ExportModelRequest& request, const Context& context) {
  ExportRequest asked{.format = formatNamed(request.format),
                      .name = request.out.empty() ? request.name : request.out.stem().string(),
                      .neededOnly = request.neededOnly,
                      .effort = {.stop = context.stop}};
  const std::optional<Destination> out = Destination::ifNamed(request.out, {request.model});
  if (request.withExamples) {
    if (asked.format != ModelFormat::Html || familyOf(model).about().isAutomaton)
      throw InputError("", "--examples is only for the web page of a model that learned from data");
    asked.examples = dataOfRun(request.model);
  }
  if (asked.format == ModelFormat::Verilog && hasItsPictures(request.model)) asked.examples = dataOfRun(request.model);
  Device cpu = context.access.open("cpu", context.threads);
  Exported exported = kiln::exportModel(model, cpu, asked);
  context.requireGoing();
  if (out) out->write(exported.content);
  return exported;
}

}  // namespace kiln::commands
