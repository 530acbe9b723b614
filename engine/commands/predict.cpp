#include "engine/models/supervised/predict.h"

#include "app/cli/commands.h"
#include "app/cli/messages.h"
#include "engine/models/model_file.h"
#include "engine/runs/destination.h"

namespace kiln::cli {

int predict(const PredictArguments& arguments, const DeviceArguments& device) {
  const Destination out(arguments.out, {arguments.model, arguments.data});
  const TensorFile file = readModel(arguments.model);
  constexpr uintmax_t smallBytes = 64 << 20;
  const bool small = !is_regular_file(arguments.data) || file_size(arguments.data) < smallBytes;
  Device opened = device.openFor([&] { return small ? Workload::small() : Workload(); });
  const auto model = supervised::Model::fromFile(file, opened);
  const supervised::Predictions predictions = supervised::predict(model, opened, arguments.data, arguments.overrides);
  for (const std::string& note : predictions.notes) say("note: {}\n", note);
  out.write(predictions.table());
  return 0;
}

}  // namespace kiln::cli
