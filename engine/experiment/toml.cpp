#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

#include "engine/base/text.h"
#include "engine/experiment/experiment.h"

namespace kiln {
namespace {

constexpr int experimentFormat = 1;

/// A value of no field's type becomes its own text, which the field then quotes in its complaint.
FieldValue valueOf(const toml::node& node) {
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* whole = node.as_integer()) return whole->get();
  if (const auto* real = node.as_floating_point()) return real->get();
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* array = node.as_array();
      array &&
      std::all_of(array->begin(), array->end(), [](const toml::node& item) { return item.value<int>().has_value(); })) {
    std::vector<int> list;
    for (const toml::node& item : *array) list.push_back(item.value_or(0));
    return list;
  }
  std::ostringstream text;
  node.visit([&](const auto& typed) { text << typed; });
  return text.str();
}

std::string keyOf(std::string_view assignment) {
  return std::string(trimmed(assignment.substr(0, assignment.find('='))));
}

/// Applies settings from a file and from the command line, remembering where each came from.
class Loader {
 public:
  Loader() = default;
  Loader(Experiment experiment, std::string source) : experiment_(std::move(experiment)), source_(std::move(source)) {
    for (const Field& field : fields_) {
      if (!experiment_.automatic.contains(field.about.key)) given_.insert(field.about.key);
    }
  }

  void readFile(const Path& file) {
    source_ = file.string();
    const std::string text = kiln::readFile(file, 64 << 20);
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
      throw InputError(source_, "is saved as UTF-16; TOML must be UTF-8");
    toml::table table;
    try {
      table = toml::parse(text);
    } catch (const toml::parse_error& error) {
      throw InputError({{"", std::string(error.description()), source_, static_cast<int>(error.source().begin.line)}});
    }
    if (table["format"].value_or(0.0) > experimentFormat) {
      throw InputError(source_, fmt::format("has format {}, from a newer Kiln; this one reads up to {}",
                                            table["format"].value_or(0.0), experimentFormat));
    }
    if (table["format"].is_number()) table.erase("format");
    folder_ = std::filesystem::absolute(file).parent_path();
    // The kinds decide which other keys there are. A wrong one is reported when the table is read.
    if (const ModelFamily* family = findFamily(table["model"]["kind"].value_or(""))) experiment_ = Experiment(*family);
    const auto goal = std::ranges::find(automata::goalKinds(), table["task"]["kind"].value_or(std::string()),
                                        &automata::GoalKind::name);
    if (goal != automata::goalKinds().end() && !experiment_.learnsFromData()) experiment_.automaton.task.setKind(*goal);
    fields_ = describe(experiment_);
    readTable(table, "");
    checkRelevance();
  }

  void applyOverrides(const std::vector<std::string>& overrides, const std::string& source) {
    folder_ = std::filesystem::current_path();
    // The kinds decide which other keys there are, so they come first.
    std::vector<std::string> ordered = overrides;
    std::ranges::stable_sort(ordered, std::greater(), [](const std::string& text) {
      return keyOf(text) == "model.kind" ? 2 : int{keyOf(text) == "task.kind"};
    });
    for (const std::string& text : ordered) {
      applyOverride(text, source);
      fields_ = describe(experiment_);
    }
    checkRelevance();
  }

  Experiment finish(bool checked) {
    experiment_.automatic = experiment_.family->followers(experiment_);
    std::erase_if(experiment_.automatic, [&](const std::string& key) { return given_.contains(key); });
    if (checked) experiment_ = followed(experiment_);
    for (const Problem& problem : checked ? check(experiment_) : Problems{}) {
      // A rejected value left its default behind, which is not the user's to answer for.
      if (rejected(problem.key)) continue;
      const auto given = places_.find(problem.key);
      report(given == places_.end() ? Problem{problem.key, "", source_} : given->second, problem.message);
    }
    std::ranges::stable_sort(problems_, {},
                             [](const Problem& problem) { return problem.line > 0 ? problem.line : INT32_MAX; });
    if (!problems_.empty()) throw InputError(problems_);
    return experiment_;
  }

 private:
  void applyOverride(const std::string& text, const std::string& source) {
    const size_t equals = text.find('=');
    const Problem place{keyOf(text), "", source};
    if (equals == std::string::npos)
      report(place, "needs a value, as in key=value");
    else if (const Field* field = find(place))
      note(*field, place, field->assignText(text.substr(equals + 1)));
  }

  void report(Problem place, std::string message) {
    place.message = std::move(message);
    problems_.push_back(std::move(place));
  }

  [[nodiscard]] bool rejected(const std::string& key) const { return std::ranges::count(rejected_, key) > 0; }

  /// The keys of other families and goals, bound to experiments that are thrown away. Files of every release may hold
  /// them at their defaults.
  const Fields& foreignFields() {
    if (!foreign_.empty()) return foreignFields_;
    foreign_ = everyKindOfExperiment();
    for (Experiment& other : foreign_) std::ranges::move(describe(other), std::back_inserter(foreignFields_));
    for (const Field& field : foreignFields_) foreignDefaults_.emplace(field.about.key, field.get());
    return foreignFields_;
  }

  const Field* find(const Problem& place) {
    if (const Field* field = findField(fields_, place.key)) return field;
    if (const Field* field = findField(foreignFields(), place.key)) return field;
    const auto lastPart = [](const std::string& key) { return key.substr(key.rfind('.') + 1); };
    std::vector<std::string> keys;
    std::optional<std::string> meant;
    Fields all = fields_;
    std::ranges::copy(foreignFields(), std::back_inserter(all));
    for (const Field& field : all) {
      keys.push_back(field.about.key);
      if (!meant && lastPart(field.about.key) == lastPart(place.key))
        meant = field.about.key;  // The right key in the wrong table.
    }
    if (const auto near = nearestWord(place.key, keys); near && !meant) meant = near;
    report(place,
           meant ? fmt::format("unknown key; did you mean {}?", *meant) : "unknown key; kiln-cli keys lists them all");
    return nullptr;
  }

  void note(const Field& field, const Problem& place, const std::optional<std::string>& fault) {
    if (fault) {
      rejected_.push_back(place.key);
      report(place, *fault);
      return;
    }
    if (const std::string name = toString(field.get()); field.kind == Field::Kind::File && !name.empty())
      field.put((folder_ / name).lexically_normal().string());
    places_[place.key] = place;
    given_.insert(place.key);
    fresh_.push_back(place.key);
  }

  void readTable(const toml::table& table, const std::string& prefix) {
    for (const auto& [key, node] : table) {
      const Problem place{prefix + std::string(key.str()), "", source_, static_cast<int>(node.source().begin.line)};
      if (const auto* inner = node.as_table())
        readTable(*inner, place.key + ".");
      else if (const Field* field = find(place))
        note(*field, place, field->assign(valueOf(node)));
    }
  }

  /// A setting that would be silently ignored is a mistake.
  void checkRelevance() {
    Experiment untouched(*experiment_.family);
    untouched.automaton.task.setKind(*experiment_.automaton.task.kind);
    const Fields defaults = describe(untouched);
    const Fields current = describe(experiment_);
    for (const std::string& key : std::exchange(fresh_, {})) {
      if (rejected("task.kind") || rejected("model.kind")) return;
      const Field* field = findField(current, key);
      if (!field && findField(foreignFields(), key)->get() != foreignDefaults_.at(key)) {
        const bool needsAutomaton = experiment_.learnsFromData() && key.starts_with("task.");
        report(places_[key], "has no effect without " + kindNeededFor(needsAutomaton ? "task.kind" : key));
      }
      if (field && !field->applies && !field->needs.empty() && field->get() != findField(defaults, key)->get())
        report(places_[key], "has no effect without " + field->needs);
    }
  }

  Experiment experiment_;
  Fields fields_ = describe(experiment_);
  std::string source_;
  Path folder_;
  std::map<std::string, Problem> places_;
  std::set<std::string> given_;
  std::vector<Experiment> foreign_;
  Fields foreignFields_;
  std::map<std::string, FieldValue> foreignDefaults_;
  std::vector<std::string> fresh_;
  std::vector<std::string> rejected_;
  Problems problems_;
};

std::string tomlValue(const Field& field, const Path& folder) {
  const FieldValue value = field.get();
  std::string text = toString(value);
  if (field.kind == Field::Kind::Real && text.find_first_of(".e") == std::string::npos) return text + ".0";
  if (!std::holds_alternative<std::string>(value)) return text;
  if (field.kind == Field::Kind::Pixels && text.find_first_not_of(".#RGBCMY\n") == std::string::npos)
    return "'''\n" + text + "'''";
  if (field.kind == Field::Kind::File) {
    const Path relative = Path(text).lexically_relative(std::filesystem::absolute(folder).lexically_normal());
    if (!relative.empty() && !relative.string().starts_with("../../")) text = relative.string();
  }
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value<std::string>(text), toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

}  // namespace

Experiment loadExperiment(const Path& file, const std::vector<std::string>& overrides, bool checked) {
  Loader loader;
  loader.readFile(file);
  loader.applyOverrides(overrides, "--set");
  return loader.finish(checked);
}

Experiment overridden(const Experiment& experiment, const std::vector<std::string>& overrides,
                      const std::string& source) {
  Loader loader(experiment, joined(overrides, " "));
  loader.applyOverrides(overrides, source);
  return loader.finish(true);
}

std::string toToml(const Experiment& experiment, const Path& folder) {
  Experiment copy = experiment;
  std::string text = fmt::format("format = {}\n", experimentFormat);
  std::string table;
  for (const Field& field : describe(copy)) {
    if ((!field.applies && !field.needs.empty()) || experiment.automatic.contains(field.about.key)) continue;
    if ((field.kind == Field::Kind::File || field.kind == Field::Kind::Pixels) && toString(field.get()).empty())
      continue;
    const std::string& key = field.about.key;
    const size_t dot = key.find('.');
    if (dot != std::string::npos && key.substr(0, dot) != table) {
      table = key.substr(0, dot);
      text += fmt::format("\n[{}]\n", table);
    }
    text += fmt::format("{} = {}\n", key.substr(dot + 1), tomlValue(field, folder));
  }
  return text;
}

void saveExperiment(const Experiment& experiment, const Path& file) {
  replaceFile(file, toToml(experiment, std::filesystem::absolute(file).parent_path()));
}

}  // namespace kiln
