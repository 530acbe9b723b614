#include "app/cli/slurm.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <span>

namespace kiln::cli {
namespace {

constexpr size_t largestArray = 1000;  // Slurm's default limit.

std::string shellWord(std::string_view text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

void sbatch(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "sbatch");
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  pid_t child = 0;
  if (const int code = posix_spawnp(&child, "sbatch", nullptr, nullptr, pointers.data(), environ); code != 0)
    throw InputError("--slurm", "cannot run sbatch: " + std::generic_category().message(code));
  if (int status = 0; waitpid(child, &status, 0) != child || status != 0)
    throw InputError("--slurm", "sbatch did not take the job");
}

}  // namespace

void submitToSlurm(const Sweep& sweep, const std::vector<size_t>& places, const DeviceArguments& device,
                   const std::vector<std::string>& options) {
  const Path folder = std::filesystem::absolute(sweep.folder());
  std::filesystem::create_directories(folder / "slurm");
  for (size_t first = 0; first < places.size(); first += largestArray) {
    const auto own = std::span(places).subspan(first, std::min(largestArray, places.size() - first));
    const Path script = folder / "slurm/job.sh";  // sbatch keeps a copy of its own.
    replaceFile(
        script,
        fmt::format("#!/bin/sh\nset -- {}\nshift \"$SLURM_ARRAY_TASK_ID\"\nexec {} sweep-job {} \"$1\" --device {}{}\n",
                    fmt::join(own, " "), shellWord(std::filesystem::read_symlink("/proc/self/exe").string()),
                    shellWord(folder.string()), shellWord(device.name),
                    device.threads > 0 ? fmt::format(" --threads {}", device.threads) : ""));
    // The user's options come last, so that they win.
    std::vector<std::string> arguments{"--job-name=kiln",          "--requeue",
                                       "--open-mode=append",       "--chdir=" + folder.string(),
                                       "--output=slurm/%A_%a.log", fmt::format("--array=0-{}", own.size() - 1)};
    if (device.threads > 0) arguments.push_back(fmt::format("--cpus-per-task={}", device.threads));
    arguments.insert(arguments.end(), options.begin(), options.end());
    arguments.push_back(script.string());
    sbatch(std::move(arguments));
  }
}

}  // namespace kiln::cli
