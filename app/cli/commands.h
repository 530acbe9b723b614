#pragma once

#include <string>
#include <vector>

#include "engine/bench/benchmark.h"
#include "engine/commands/apply.h"
#include "engine/commands/train.h"

/// Each command returns the exit status, or throws: InputError for status 2, anything else for 1.
namespace kiln::cli {

using commands::Context;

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

int train(const commands::PlannedRun& run);
/// One run of a sweep that has been planned, as a task of a Slurm job array.
int sweepJob(const Path& folder, size_t place, const Context& context);
int sweep(const SweepArguments& arguments, const Context& context);
int simulate(const commands::SimulateRequest& request, const Context& context);
int predict(const commands::PredictRequest& request, const Context& context);
int exportModel(const commands::ExportModelRequest& request, const Context& context);
int spectrum(const commands::SpectrumRequest& request, const Context& context);
int bench(std::vector<std::string> shapes, const BenchmarkSizes& sizes, bool json, const Context& context);
int devices(int threads);

}  // namespace kiln::cli
