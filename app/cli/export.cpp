#include <fmt/format.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "engine/export/formats.h"
#include "engine/models/model_file.h"
#include "engine/runs/destination.h"

namespace kiln::cli {

int exportModel(const ExportArguments& arguments, int threads) {
  const auto* format = std::ranges::find(modelFormats, arguments.format, &ModelFormatInfo::name);
  const Destination out(arguments.out, {arguments.model});
  Device cpu = DeviceArguments{"cpu", threads}.open();
  const Exported exported =
      kiln::exportModel(readModel(arguments.model), cpu, static_cast<ModelFormat>(format - modelFormats.begin()),
                        arguments.neededOnly, out.path());
  out.write(exported.content);
  fmt::print("{}\n", exported.about);
  return 0;
}

}  // namespace kiln::cli
