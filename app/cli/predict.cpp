#include "engine/models/supervised/predict.h"

#include "app/cli/commands.h"
#include "engine/models/model_file.h"

namespace kiln::cli {

int predict(const PredictArguments& arguments, const DeviceArguments& device) {
  const TensorFile file = readModel(arguments.model);
  constexpr uintmax_t smallBytes = 64 << 20;
  Device opened =
      device.resolvedFor([&] { return !is_regular_file(arguments.data) || file_size(arguments.data) < smallBytes; })
          .open();
  const auto model = supervised::Model::fromFile(file, opened);
  replaceFile(arguments.out, predictionTable(model, opened, data::readSource(arguments.data, {}, model.schema().rate)));
  return 0;
}

}  // namespace kiln::cli
