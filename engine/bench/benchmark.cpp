#include "engine/bench/benchmark.h"

#include <fmt/format.h>

#include "engine/base/log.h"
#include "engine/base/stopwatch.h"
#include "engine/base/system.h"
#include "engine/base/text.h"
#include "engine/circuit/hard_steps.h"
#include "engine/experiment/presets.h"
#include "engine/models/model_file.h"
#include "engine/models/supervised/task.h"
#include "engine/tensor/ops.h"
#include "engine/train/timing.h"

namespace kiln {
namespace {

double timeTraining(const ModelFamily& family, const Benchmark& shape, Device device, const BenchmarkSizes& sizes) {
  std::vector<std::string> overrides = shape.overrides;
  if (sizes.steps > 0 && !family.about().isAutomaton) throw InputError("--steps", "is only for the automaton's shapes");
  if (sizes.steps > 0) overrides.push_back(fmt::format("task.steps={}", sizes.steps));
  if (sizes.size > 0 && !shape.generate) {
    overrides.push_back(fmt::format("task.width={}", sizes.size));
    overrides.push_back(fmt::format("task.height={}", sizes.size));
  }
  const Experiment experiment = shape.preset.empty() ? overridden(Experiment(family), overrides, shape.name)
                                                     : loadExperiment(presetFile(shape.preset), overrides);
  const Material material = shape.generate ? shape.generate(experiment, sizes.size) : family.read(experiment);
  const std::unique_ptr<Task> task = shape.makeTask ? shape.makeTask(experiment, material, std::move(device))
                                                    : family.makeTask(experiment, material, std::move(device), nullptr);
  return secondsPerStep(*task, experiment.train, 1);
}

struct OpShape {
  std::string name;
  Shape input;
  Tensor (*work)(const Tensor&);
};

std::vector<OpShape> opShapes() {
  const Shape vector{20'000'000};
  const Shape complex{4096, 4096, 2};
  return {{"copy_20m", vector, [](const Tensor& x) { return x; }},
          {"chain_20m", vector, [](const Tensor& x) { return tanh(x * x + 0.5 * x - 1) * x + 2; }},
          {"sum_20m", vector, [](const Tensor& x) { return sum(x); }},
          {"cumsum_20m", vector, [](const Tensor& x) { return cumsum(x, 0); }},
          {"fft_rows_4096", complex, [](const Tensor& z) { return fft(z); }},
          {"fft2_4096", complex, [](const Tensor& z) { return fft2(z); }},
          {"matmul_2048", {2048, 2048}, [](const Tensor& x) { return matmul(x, x); }}};
}

/// The wall time of a running sum whose data is on the device, or comes from the host and goes back.
double timeCumsumCall(int64_t count, bool transfers, Device& device) {
  const Array values({count}, std::vector<float>(count, 0.5));
  const Input given({count});
  const Variable resident(values);
  const Variable result(values);
  const Tensor sums = transfers ? cumsum(given, 0) : cumsum(resident, 0);
  Program program = transfers ? device.compile({sums}) : device.compile({}, {{result, sums}});
  program.set(given, values);
  return medianOf(0.3, [&] {
    const Stopwatch stopwatch;
    program.run();
    return stopwatch.seconds();
  });
}

double timeOp(const OpShape& shape, Device& device) {
  const Variable x{Array({DType::F32, shape.input})};
  device.compile({}, {{x, randomNormal(shape.input, {})}}).run();
  const Tensor result = shape.work(x);
  const Variable y{Array(result.type())};
  Program program = device.compile({}, {{y, result}});

  // A GPU's cache holds much of the data, so it is filled with something else before each run.
  std::vector<Update> junk;
  for (int i = 0; i < 2 && device.info().kind == DeviceInfo::Kind::Gpu; ++i)
    junk.push_back({Variable(Array({DType::F32, {32 << 20}})), zeros({32 << 20})});
  Program flush = device.compile({}, junk);
  return medianOf(1, [&] {
    flush.run();
    program.run();
    return program.deviceSeconds();
  });
}

/// One step of a random 4096×4096 soup, under a Life rule that is learned first.
double timeSoup(Device& device) {
  Experiment life = loadExperiment(dataFolder() / "experiments/life.toml", {"train.mend_below=0"});
  std::optional<Netlist> learned;
  for (; !learned; ++life.train.seed) {
    if (life.train.seed > 20) throw Error("no seed learned Life");
    Trainer trainer(makeTask(life, device.sibling()), life.train);
    while (trainer.advance()) continue;
    if (trainer.summary().solved)
      learned = dynamic_cast<const GateAutomaton&>(*automatonIn(trainer.task().model())).netlist(1);
  }
  logging::debug("the learned rule has " + std::to_string(learned->gates.size()) + " gates");
  constexpr int steps = 64;
  const Grid grid{1, 4096, 4096, Boundary::Periodic};
  Random random(1);
  const Variable soup(BitPlanes::random(1, grid.cells(), 0.5, random).packed());
  Program program = device.compile({}, {{soup, makeOp<HardSteps>({soup}, *learned, grid, steps)}});
  return medianOf(1, [&] {
    const Stopwatch stopwatch;
    program.run();
    return stopwatch.seconds() / steps;
  });
}

constexpr const char* soupShape = "life_soup_4096";
constexpr const char* residentShape = "cumsum_resident";
constexpr const char* transferredShape = "cumsum_transferred";

}  // namespace

std::vector<std::string> benchmarkShapes() {
  std::vector<std::string> names;
  for (const ModelFamily* family : modelFamilies()) {
    for (const Benchmark& shape : family->benchmarks()) names.push_back(shape.name);
  }
  for (const OpShape& shape : opShapes()) names.push_back(shape.name);
  names.insert(names.end(), {residentShape, transferredShape, soupShape});
  return names;
}

double runBenchmark(const std::string& shape, Device device, const BenchmarkSizes& sizes) {
  for (const ModelFamily* family : modelFamilies()) {
    for (const Benchmark& training : family->benchmarks()) {
      if (training.name == shape) return timeTraining(*family, training, std::move(device), sizes);
    }
  }
  if (sizes.steps > 0) throw InputError("--steps", "is only for the automaton's shapes");
  if (shape == residentShape || shape == transferredShape)
    return timeCumsumCall(sizes.size > 0 ? sizes.size : 20'000'000, shape == transferredShape, device);
  if (sizes.size > 0) throw InputError("--size", "does not apply to " + shape);
  for (const OpShape& op : opShapes()) {
    if (op.name == shape) return timeOp(op, device);
  }
  if (shape == soupShape) return timeSoup(device);
  throw InputError("", "unknown shape '" + shape + "'; the shapes are " + joined(benchmarkShapes(), ", "));
}

}  // namespace kiln
