#include "app/cli/completion.h"

#include <algorithm>
#include <set>

#include "engine/bench/benchmark.h"
#include "engine/experiment/experiment.h"
#include "engine/experiment/presets.h"
#include "engine/export/formats.h"
#include "engine/signal/spectra.h"

namespace kiln::cli {
namespace {

using Words = std::vector<std::string>;

constexpr const char* anyFile = "<files>";

Words assignmentStarts() {
  std::set<std::string> starts;
  for (Experiment& kind : everyKindOfExperiment()) {
    for (const Field& field : describe(kind)) starts.insert(field.about.key + "=");
  }
  return {starts.begin(), starts.end()};
}

Words valuesOf(const CLI::Option& option, const std::string& partial) {
  const std::string name = option.get_name();
  if (name == "--device") return {"auto", "cpu", "vulkan"};
  if (name == "--format") return modelFormatNames();
  if (name == "--window") return windowNames();
  if (name == "shape") return benchmarkShapes();
  if ((name == "--set" || name == "--vary") && partial.find('=') == std::string::npos) return assignmentStarts();
  Words values = name == "experiment" ? presetNames() : Words();
  values.emplace_back(anyFile);
  return values;
}

Words choicesAfter(const CLI::App& command, const Words& words) {
  const CLI::Option* awaited = nullptr;
  size_t arguments = 0;
  for (size_t word = 1; word + 1 < words.size(); ++word) {
    const bool isOption = words[word].starts_with('-');
    if (!isOption && !awaited) ++arguments;
    const CLI::Option* option = isOption ? command.get_option_no_throw(words[word]) : nullptr;
    awaited = option && option->get_expected_min() > 0 ? option : nullptr;
  }
  if (awaited) return valuesOf(*awaited, words.back());

  Words names;
  std::vector<const CLI::Option*> positionals;
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_positional())
      positionals.push_back(option);
    else
      names.push_back(option->get_name());
  }
  if (words.back().starts_with('-') || positionals.empty()) return names;
  return valuesOf(*positionals[std::min(arguments, positionals.size() - 1)], words.back());
}

}  // namespace

std::vector<std::string> completions(const CLI::App& program, const std::vector<std::string>& words) {
  if (words.empty()) return {};
  Words choices = words.size() == 1 ? Words{"--help", "--version"} : Words();
  for (const CLI::App* command : program.get_subcommands({})) {
    if (command->get_group().empty()) continue;
    if (words.size() == 1)
      choices.push_back(command->get_name());
    else if (command->get_name() == words.front())
      choices = choicesAfter(*command, words);
  }
  std::erase_if(choices,
                [&](const std::string& choice) { return choice != anyFile && !choice.starts_with(words.back()); });
  return choices;
}

}  // namespace kiln::cli
