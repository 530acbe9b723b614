#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "app/cli/commands.h"
#include "app/cli/messages.h"

namespace kiln::cli {

int bench(std::vector<std::string> shapes, const BenchmarkSizes& sizes, bool json, const Context& context) {
  if (shapes.empty()) shapes = benchmarkShapes();
  const Context chosen = context.settledFor([] { return Workload(); });
  for (const std::string& shape : shapes) {
    Device opened = chosen.open();
    const std::string name = opened.info().name;
    const double milliseconds = std::round(1e7 * runBenchmark(shape, std::move(opened), sizes)) / 1e4;
    if (json)
      fmt::print("{}\n",
                 nlohmann::ordered_json{{"shape", shape}, {"device", name}, {"ms_per_step", milliseconds}}.dump());
    else
      fmt::print("{:<20} {:>10.4f} ms   {}\n", shape, milliseconds, name);
    flushResults();
  }
  return 0;
}

}  // namespace kiln::cli
