#include "engine/models/logic_ca/simulate.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "engine/base/text.h"
#include "engine/io/npy.h"
#include "engine/train/run_folder.h"

namespace kiln::cli {
namespace {

/// As [batch, height, width, channels].
Array checkedStart(StoredTensor stored, const Path& file, int channels, bool soft) {
  Shape& shape = stored.shape;
  const std::string given = toString(shape);
  if (shape.size() == 2 && channels == 1) shape.push_back(1);
  if (shape.size() == 3) shape.insert(shape.begin(), 1);
  if (shape.size() != 4 || shape[3] != channels || elementCount(shape) == 0) {
    throw InputError(
        file.string(),
        fmt::format("has the shape {0}, but the model needs [height, width, {1}] or [batch, height, width, {1}]", given,
                    channels));
  }
  Array start = stored.to(DType::F32);
  for (const float value : start.floats()) {
    if (!(value >= 0 && value <= 1))
      throw InputError(file.string(), fmt::format("holds the value {}, but a state lies from 0 to 1", value));
    if (!soft && value != 0 && value != 1)
      throw InputError(
          file.string(),
          fmt::format("holds the value {}, but the hard circuit takes only 0 and 1; round it, or use --soft", value));
  }
  return start;
}

Array centred(const Array& start, const std::string& size) {
  const Shape& from = start.shape();
  const std::string lower = lowerCase(size);
  const std::vector<std::string_view> parts = split(lower, 'x');
  const int64_t width = parseInteger(parts.front()).value_or(0);
  const int64_t height = parseInteger(parts.back()).value_or(0);
  constexpr int64_t longest = 1 << 16;
  if (parts.size() != 2 || width < from[2] || height < from[1] || std::max(width, height) > longest) {
    throw InputError("--size", fmt::format("must be WxH, from the start's {}x{} up to {} a side, not '{}'", from[2],
                                           from[1], longest, size));
  }
  if (static_cast<double>(width * height) * static_cast<double>(from[0] * from[3]) > 1e9)
    throw InputError("--size", "gives more than a billion values");
  Array grid({DType::F32, {from[0], height, width, from[3]}});
  const int64_t rowLength = from[2] * from[3];
  for (int64_t row = 0; row < from[0] * from[1]; ++row) {
    const int64_t y = row / from[1] * height + row % from[1] + height / 2 - from[1] / 2;
    std::copy_n(&start.floats()[row * rowLength], rowLength,
                &grid.floats()[(y * width + width / 2 - from[2] / 2) * from[3]]);
  }
  return grid;
}

}  // namespace

int simulate(const SimulateArguments& arguments, const DeviceArguments& device) {
  if (lowerCase(arguments.out.extension().string()) != ".npy") throw InputError("--out", "must name a .npy file");
  const Path model =
      std::filesystem::is_directory(arguments.model) ? RunFolder(arguments.model).modelFile() : arguments.model;
  const auto rule = logic_ca::Rule::fromFile(TensorFile::read(model));
  const StoredTensor given = readNpy(arguments.start);
  Array start = checkedStart(given, arguments.start, rule.wiring->channels, arguments.soft);
  if (!arguments.size.empty()) start = centred(start, arguments.size);
  const int steps = arguments.steps.value_or(rule.steps);

  StoredTensor result;
  if (arguments.soft) {
    Device opened = device.open();
    result = StoredTensor::of(simulateSoft(opened, rule, start, steps, arguments.seed));
  } else {
    if (lowerCase(device.name) != "auto" && device.open().info().kind != DeviceInfo::Kind::Cpu) {
      fmt::print(stderr, "The hard circuit runs bit-sliced on the CPU; only --soft uses the device {}.\n", device.name);
    }
    result = StoredTensor::ofBytes(simulateHard(rule, start, steps, arguments.seed));
  }
  if (given.shape.size() < 4) result.shape.erase(result.shape.begin());
  result.shape.resize(given.shape.size());
  writeNpy(arguments.out, result);
  return 0;
}

}  // namespace kiln::cli
