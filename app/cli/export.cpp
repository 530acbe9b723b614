#include <fmt/format.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "engine/export/formats.h"
#include "engine/models/model_file.h"

namespace kiln::cli {

int exportModel(const ExportArguments& arguments, int threads) {
  const auto* format = std::ranges::find(modelFormats, arguments.format, &ModelFormatInfo::name);
  Device cpu = DeviceArguments{"cpu", threads}.open();
  fmt::print("{}\n",
             kiln::exportModel(readModel(arguments.model), cpu, static_cast<ModelFormat>(format - modelFormats.begin()),
                               arguments.neededOnly, arguments.out));
  return 0;
}

}  // namespace kiln::cli
