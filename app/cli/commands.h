#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/base/files.h"
#include "engine/bench/benchmark.h"
#include "engine/compile/device.h"
#include "engine/experiment/experiment.h"
#include "engine/runs/device_choice.h"
#include "engine/train/run_folder.h"

/// Each command returns the exit status, or throws: InputError for status 2, anything else for 1.
namespace kiln::cli {

struct DeviceArguments {
  std::string name = "auto";
  int threads = 0;

  /// For "auto", these say which device it stands for, and why. Only then is the work estimated.
  [[nodiscard]] Device openFor(const std::function<Workload()>& work) const;
  [[nodiscard]] Device openFor(const Experiment& experiment) const;
  [[nodiscard]] Device openFor(const RunFolder& resumed) const;
  [[nodiscard]] Device open() const;
  [[nodiscard]] bool isAutomatic() const;
};

struct TrainArguments {
  Path source;  ///< An experiment file, or for `resume` and `fork` a run folder.
  Path out;
  std::optional<int64_t> seed;
  std::vector<std::string> overrides;
};

struct SweepArguments {
  Path experiment;
  Path out;
  std::string seeds;
  std::vector<std::string> overrides;
  std::vector<std::string> variations;
  int jobs = 0;
  bool slurm = false;
  std::vector<std::string> sbatchOptions;
};

struct SimulateArguments {
  Path model;
  Path start;
  Path out;
  std::optional<int> steps;
  bool soft = false;
  std::string size;
  uint32_t seed = 1;
};

struct PredictArguments {
  Path model;
  Path data;
  Path out;
  std::vector<std::string> overrides;
};

struct ExportArguments {
  Path model;
  Path out;
  std::string format;
  bool neededOnly = false;
  bool withExamples = false;
};

struct SpectrumArguments {
  Path file;
  Path out;
  std::string window = "none";
  std::string column;
  std::optional<double> rate;
  std::vector<std::string> overrides;
};

int spectrum(const SpectrumArguments& arguments, const DeviceArguments& device);
int train(const TrainArguments& arguments, const DeviceArguments& device);
int resume(const TrainArguments& arguments, const DeviceArguments& device);
int fork(const TrainArguments& arguments, const DeviceArguments& device);
/// One run of a sweep that has been planned, as a task of a Slurm job array.
int sweepJob(const Path& folder, size_t place, const DeviceArguments& device);
int sweep(const SweepArguments& arguments, const DeviceArguments& device);
int predict(const PredictArguments& arguments, const DeviceArguments& device);
int exportModel(const ExportArguments& arguments, int threads);
int simulate(const SimulateArguments& arguments, const DeviceArguments& device);
int bench(std::vector<std::string> shapes, const BenchmarkSizes& sizes, bool json, const DeviceArguments& device);
int devices(int threads);

}  // namespace kiln::cli
