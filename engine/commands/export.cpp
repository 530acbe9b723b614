#include <fmt/format.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "engine/export/formats.h"
#include "engine/models/model_file.h"
#include "engine/runs/destination.h"
#include "engine/runs/inputs.h"
#include "engine/train/run_folder.h"

namespace kiln::cli {
namespace {

/// The data of the run that the model is, or lies in.
std::shared_ptr<const data::Dataset> dataOfRun(const Path& model) {
  const RunFolder run(is_directory(model) ? model : absolute(model).parent_path());
  if (!run.wasBegun()) throw InputError(model.string(), "--examples needs a run folder, which says where the data is");
  const Experiment experiment = loadStoredExperiment(run.path());
  requireStoredInputs(run.path(), experiment);
  return experiment.family->read(experiment).data;
}

}  // namespace

int exportModel(const ExportArguments& arguments, int threads) {
  const auto* format = std::ranges::find(modelFormats, arguments.format, &ModelFormatInfo::name);
  const Destination out(arguments.out, {arguments.model});
  Device cpu = DeviceArguments{"cpu", threads}.open();
  const TensorFile model = readModel(arguments.model);
  ExportRequest request{.format = static_cast<ModelFormat>(format - modelFormats.begin()),
                        .name = out.path().stem().string(),
                        .neededOnly = arguments.neededOnly};
  if (arguments.withExamples) {
    if (request.format != ModelFormat::Html || familyOf(model).about().isAutomaton)
      throw InputError("", "--examples is only for the web page of a model that learned from data");
    request.examples = dataOfRun(arguments.model);
  }
  const Exported exported = kiln::exportModel(model, cpu, request);
  out.write(exported.content);
  fmt::print("{}\n", exported.about);
  return 0;
}

}  // namespace kiln::cli
