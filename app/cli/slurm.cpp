#include "app/cli/slurm.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <span>

#include "app/cli/messages.h"
#include "engine/base/text.h"

namespace kiln::cli {
namespace {

std::string shellWord(std::string_view text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

/// The number after a name in the lines of `scontrol show config`.
std::optional<int64_t> configured(std::string_view configuration, std::string_view name) {
  const size_t at = configuration.find(name);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view rest = configuration.substr(configuration.find('=', at) + 1);
  return parseInteger(rest.substr(0, rest.find_first_of(",\n")));
}

/// The most tasks that the cluster takes in one job array.
size_t largestArray() {
  std::string configuration;
  if (const std::unique_ptr<FILE, int (*)(FILE*)> output(popen("scontrol show config 2>/dev/null", "r"), pclose);
      output) {
    for (int letter = std::fgetc(output.get()); letter != EOF; letter = std::fgetc(output.get()))
      configuration += static_cast<char>(letter);
  }
  constexpr int64_t usual = 1001;
  const std::optional<int64_t> size = configured(configuration, "MaxArraySize");
  if (!size) say("note: scontrol did not give MaxArraySize, so Slurm's default of {} is assumed\n", usual);
  const int64_t largest =
      std::min(size.value_or(usual), configured(configuration, "max_array_tasks").value_or(INT64_MAX));
  if (largest < 1) throw InputError("--slurm", "this cluster has job arrays turned off");
  return largest;
}

/// Takes a user's --array out of the options, and returns its throttle, such as "%4".
std::string takeThrottle(std::vector<std::string>& options) {
  std::string throttle;
  std::vector<std::string> others;
  for (size_t i = 0; i < options.size(); ++i) {
    const std::string& option = options[i];
    std::string value;
    if ((option == "--array" || option == "-a") && i + 1 < options.size()) {
      ++i;
      value = options[i];
    } else if (option.starts_with("--array=") || option.starts_with("-a")) {
      value = option;
    } else {
      others.push_back(option);
      continue;
    }
    const size_t percent = value.find('%');
    if (percent == std::string::npos || parseInteger(value.substr(percent + 1)).value_or(0) < 1)
      throw InputError("--array",
                       "the range is that of the missing runs; give only how many may run at once, as in --array=%4");
    throttle = value.substr(percent);
  }
  options = std::move(others);
  return throttle;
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

void submitToSlurm(const Sweep& sweep, const std::vector<size_t>& places, const Context& context,
                   std::vector<std::string> options) {
  const std::string throttle = takeThrottle(options);
  const size_t largest = largestArray();
  const Path folder = std::filesystem::absolute(sweep.folder());
  makeFolder(folder / "slurm");
  for (size_t first = 0; first < places.size(); first += largest) {
    const auto own = std::span(places).subspan(first, std::min(largest, places.size() - first));
    const Path script = folder / "slurm/job.sh";  // sbatch keeps a copy of its own.
    replaceFile(
        script,
        fmt::format("#!/bin/sh\nset -- {}\nshift \"$SLURM_ARRAY_TASK_ID\"\nexec {} sweep-job {} \"$1\" --device {}{}\n",
                    fmt::join(own, " "), shellWord(std::filesystem::read_symlink("/proc/self/exe").string()),
                    shellWord(folder.string()), shellWord(context.device),
                    context.threads > 0 ? fmt::format(" --threads {}", context.threads) : ""));
    // The user's options come last, so that they win.
    std::vector<std::string> arguments{
        "--job-name=kiln",          "--requeue",
        "--open-mode=append",       "--chdir=" + folder.string(),
        "--output=slurm/%A_%a.log", fmt::format("--array=0-{}{}", own.size() - 1, throttle)};
    if (context.threads > 0) arguments.push_back(fmt::format("--cpus-per-task={}", context.threads));
    arguments.insert(arguments.end(), options.begin(), options.end());
    arguments.push_back(script.string());
    sbatch(std::move(arguments));
  }
}

}  // namespace kiln::cli
