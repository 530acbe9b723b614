#include "engine/models/supervised/predict.h"

#include "app/cli/commands.h"
#include "engine/models/model_file.h"

namespace kiln::cli {

int predict(const PredictArguments& arguments, const DeviceArguments& device) {
  const TensorFile file = readModel(arguments.model);
  Device opened = device.open();
  const auto model = supervised::Model::fromFile(file, opened);
  replaceFile(arguments.out, predictionTable(model, opened, data::readSource(arguments.data, {}, model.schema().rate)));
  return 0;
}

}  // namespace kiln::cli
