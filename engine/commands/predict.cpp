#include "engine/commands/apply.h"
#include "engine/runs/destination.h"

namespace kiln::commands {

supervised::Predictions predict(const TensorFile& model, const PredictRequest& request, const Context& context) {
  const std::optional<Destination> out = Destination::ifNamed(request.out, {request.model, request.data});
  constexpr uintmax_t smallBytes = 64 << 20;
  const bool small = !is_regular_file(request.data) || file_size(request.data) < smallBytes;
  Device device = context.openFor([&] { return small ? Workload::small() : Workload(); });
  supervised::Predictions predictions =
      supervised::predict(supervised::Model::fromFile(model, device), device, request.data, request.overrides);
  for (const std::string& note : predictions.notes) context.note(note);
  context.requireGoing();
  if (out) out->write(predictions.table());
  return predictions;
}

}  // namespace kiln::commands
