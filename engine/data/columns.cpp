#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/base/numbers.h"
#include "engine/data/schema.h"
#include "engine/io/text_rows.h"

namespace kiln::data {
namespace {

using Column = Table::Column;
constexpr size_t mostWords = 1000;

[[noreturn]] void refuse(const std::string& key, const Source& source, const std::string& message) {
  throw InputError({{key, message, source.name}});
}

/// Words, or a few whole numbers that repeat.
bool looksLikeClasses(const std::vector<std::string>& cells) {
  const std::vector<std::string> labels = sortedLabels(cells);
  if (labels.empty() || 2 * labels.size() > cells.size()) return false;
  if (!numberIn(labels.back())) return true;
  return labels.size() <= 30 && std::ranges::all_of(labels, [](const std::string& label) {
           return std::fmod(numberIn(label).value_or(0), 1) == 0;
         });
}

/// Names, dates and counters say which row it is, and nothing about it.
bool identifiesRows(const Table& table, const Column& column) {
  if (table.rows() < 8) return false;
  if (!column.numeric()) return 2 * column.distinct().size() > table.rows() || column.distinct().size() > mostWords;
  const auto fails = [](double a, double b) { return !(a < b); };
  return &column == table.columns.data() && table.columns.size() > 1 &&
         std::ranges::adjacent_find(column.numbers, fails) == column.numbers.end();
}

const Column& require(const Source& source, const std::string& key, std::string_view name) {
  if (const Column* column = source.table()->find(name)) return *column;
  std::vector<std::string> names;
  for (const Column& column : source.table()->columns) names.push_back(column.name);
  const auto near = nearestWord(name, names);
  names.resize(std::min<size_t>(names.size(), 12));
  refuse(key, source,
         fmt::format("there is no column \"{}\"; {}", name,
                     near ? "did you mean " + *near + "?" : "the columns start with " + joined(names, ", ")));
}

const Column* usualTarget(const Table& table, const std::vector<const Column*>& usable, Goal goal) {
  for (const char* name : {"label", "class", "target"}) {
    if (std::ranges::count(usable, table.find(name)) > 0) return table.find(name);
  }
  // The archives of series and many old data sets have no headings, and put the class first.
  const bool lastIsOdd = usable.back() != &table.columns.back() || !looksLikeClasses(usable.back()->cells);
  const bool classFirst = !table.hasHeadings && lastIsOdd && looksLikeClasses(usable.front()->cells);
  return classFirst && (goal == Goal::Auto || goal == Goal::Classify) ? usable.front() : usable.back();
}

void noteSpellings(const Column& column, std::vector<std::string>& notes) {
  std::map<std::string, std::string> seen;
  for (const std::string& word : column.numeric() ? std::vector<std::string>() : column.distinct()) {
    if (const auto [other, added] = seen.try_emplace(lowerCase(word), word); !added) {
      notes.push_back(fmt::format("column {} has both \"{}\" and \"{}\", which count as different", column.name,
                                  other->second, word));
      return;
    }
  }
}

void chooseFromTable(Schema& schema, const Source& source, const Settings& settings, const Form& form,
                     std::vector<std::string>& notes) {
  const Table& table = *source.table();
  const Column* target = settings.target.empty() ? nullptr : &require(source, "data.target", settings.target);
  std::vector<const Column*> ignored;
  for (const std::string_view name : split(settings.ignore, ';')) {
    if (!trimmed(name).empty()) ignored.push_back(&require(source, "data.ignore", trimmed(name)));
  }
  std::vector<const Column*> inputs;
  for (const Column& column : table.columns) {
    if (&column != target && std::ranges::count(ignored, &column) > 0) continue;
    const bool empty = std::ranges::all_of(column.cells, &std::string::empty);
    if (&column == target || !(empty || identifiesRows(table, column)))
      inputs.push_back(&column);
    else
      notes.push_back(fmt::format("column {} is left out: {}", column.name,
                                  empty ? "it is empty" : "it only names or counts the rows"));
  }
  if (inputs.empty()) refuse("data.ignore", source, "no column is left to learn from");
  for (const Column* column : inputs) noteSpellings(*column, notes);
  if (!target) target = usualTarget(table, inputs, schema.goal);
  if (schema.goal == Goal::Auto)
    schema.goal = inputs.size() == 1                                      ? Goal::Forecast
                  : looksLikeClasses(target->cells) || !target->numeric() ? Goal::Classify
                                                                          : Goal::Regress;
  if (schema.goal != Goal::Classify && !target->numeric())
    refuse("data.target", source, fmt::format("column {} holds words, which can only be classified", target->name));
  if (schema.goal != Goal::Forecast) std::erase(inputs, target);
  if (inputs.empty())
    refuse("data.goal", source, "there is no column beside the target; a single series can only be forecast");

  schema.target = target->name;
  schema.tableWidth = countOf(table.columns);
  schema.rowsAreSeries = form.sequential && schema.goal != Goal::Forecast;
  for (const Column* column : inputs) {
    if (schema.rowsAreSeries && !column->numeric())
      refuse("data.ignore", source,
             fmt::format("a row is read as a series, but column {} holds words; ignore it, or use a network",
                         column->name));
    schema.columns.push_back(column->name);
    schema.channels.push_back({column->name, column->numeric() ? std::vector<std::string>() : column->distinct()});
  }
  if (schema.rowsAreSeries) schema.channels = {{"value"}};
}

/// Without headings, a file with nothing but the inputs is read in order.
std::vector<const Column*> matchColumns(const Source& source, const Schema& schema) {
  const Table& table = *source.table();
  const bool inputsOnly = !table.hasHeadings && table.columns.size() == schema.columns.size();
  std::vector<const Column*> columns;
  for (const std::string& name : schema.columns) {
    const bool numbered = parseInteger(name) && !table.hasHeadings;
    if (numbered && !inputsOnly && countOf(table.columns) != schema.tableWidth &&
        countOf(table.columns) + 1 != schema.tableWidth) {
      refuse("", source,
             fmt::format("has {} columns, but the training data had {}, of which {} are inputs", table.columns.size(),
                         schema.tableWidth, schema.columns.size()));
    }
    const Column* column = inputsOnly ? &table.columns[columns.size()] : &require(source, "", name);
    const bool wantsNumbers = schema.rowsAreSeries || schema.channels[columns.size()].words.empty();
    if (wantsNumbers && !column->numeric() && !column->distinct().empty())
      refuse("", source, fmt::format("column {} holds words, but held numbers in training", column->name));
    if (numbered && !inputsOnly && countOf(table.columns) != schema.tableWidth &&
        schema.target != std::to_string(schema.tableWidth) && parseInteger(schema.target))
      refuse("", source,
             fmt::format("has {} columns, but the training data had {}; it is unclear which is missing",
                         table.columns.size(), schema.tableWidth));
    columns.push_back(column);
  }
  return columns;
}

Cases rowsOfTable(const Source& source, const Schema& schema) {
  const Table& table = *source.table();
  const std::vector<const Column*> columns = matchColumns(source, schema);
  const Column* target = table.find(schema.target);
  if (std::ranges::count(columns, target) > 0) target = nullptr;
  Cases cases{.channels = countOf(schema.channels)};
  std::vector<OriginFinder> finders(cases.channels);
  for (size_t i = 0; i < columns.size(); ++i) {
    const size_t channel = schema.rowsAreSeries ? 0 : i;
    if (!schema.channels[channel].words.empty()) continue;
    for (const double number : columns[i]->numbers) finders[channel].see(number);
  }
  for (const OriginFinder& finder : finders) cases.origins.push_back(finder.origin());
  std::vector<float> values;
  for (size_t row = 0; row < table.rows(); ++row) {
    values.clear();
    for (size_t i = 0; i < columns.size(); ++i) {
      const size_t channel = schema.rowsAreSeries ? 0 : i;
      const std::vector<std::string>& words = schema.channels[channel].words;
      const auto word = std::ranges::find(words, columns[i]->cells[row]);
      if (word != words.end())
        values.push_back(static_cast<float>(word - words.begin()));
      else if (words.empty() && columns[i]->numeric())
        values.push_back(static_cast<float>(columns[i]->numbers[row] - cases.origins[channel]));
      else
        values.push_back(std::nanf(""));
    }
    // A shorter series leaves the end of its row empty.
    while (schema.rowsAreSeries && values.size() > 1 && std::isnan(values.back())) values.pop_back();
    cases.add(values, target ? target->cells[row] : "");
  }
  return cases;
}

/// A gap in a window takes the last value before it, since the next one may be what is to be forecast.
Cases windowsOf(const Cases& steps, const Schema& schema, const Source& source) {
  const int64_t rows = std::ssize(steps.values) / steps.channels;
  if (rows < schema.length)
    refuse("data.window", source, fmt::format("has {} rows, fewer than the window of {}", rows, schema.length));
  if ((rows - schema.length + 1) * (int64_t{schema.length} * steps.channels + schema.horizon) > mostValues)
    refuse("data.window", source,
           "its windows would hold more than the limit of 536 million values; use a shorter one");
  std::vector<float> held = steps.values;
  for (size_t at = steps.channels; at < held.size(); ++at)
    held[at] = std::isnan(held[at]) ? held[at - steps.channels] : held[at];
  Cases windows{.channels = steps.channels,
                .rate = steps.rate,
                .origins = steps.origins,
                .targetOrigin = steps.origin(schema.targetChannel())};
  std::vector<float> ahead(schema.horizon);
  for (int64_t end = schema.length; end <= rows; ++end) {
    for (int64_t i = 0; i < schema.horizon; ++i)
      ahead[i] = end + i < rows ? steps.values[(end + i) * steps.channels + schema.targetChannel()] : std::nanf("");
    windows.add(
        std::span(held).subspan((end - schema.length) * steps.channels, int64_t{schema.length} * steps.channels), "",
        ahead);
  }
  return windows;
}

}  // namespace

Schema chooseColumns(const Source& source, const Settings& settings, const Form& form,
                     std::vector<std::string>& notes) {
  Schema schema;
  schema.goal = settings.goal;
  schema.encoding = form.encoding;
  if (source.table()) {
    chooseFromTable(schema, source, settings, form, notes);
  } else {
    const auto& cases = std::get<Cases>(source.content);
    if (schema.goal == Goal::Auto) {
      const bool numbers = std::ranges::any_of(
          cases.labels, [](const std::string& label) { return std::fmod(numberIn(label).value_or(0), 1) != 0; });
      schema.goal = cases.count() == 1                                                       ? Goal::Forecast
                    : cases.labelsAreNumbers || (numbers && !looksLikeClasses(cases.labels)) ? Goal::Regress
                                                                                             : Goal::Classify;
    }
    for (int channel = 1; channel <= cases.channels; ++channel)
      schema.channels.push_back({fmt::format("channel {}", channel)});
    schema.target = schema.goal == Goal::Forecast ? schema.channels.back().name : "label";
    schema.rate = cases.rate;
  }
  if (schema.goal == Goal::Forecast) {
    schema.length = settings.window;
    schema.horizon = settings.horizon;
  }
  return schema;
}

Cases casesOf(const Source& source, const Schema& schema) {
  if (source.table() && schema.columns.empty())
    refuse("", source, "is a table, but the training data was a set of series");
  Cases cases = source.table() ? rowsOfTable(source, schema) : std::get<Cases>(source.content);
  if (cases.channels != countOf(schema.channels))
    refuse("", source,
           fmt::format("has {} channels, but the training data had {}", cases.channels, schema.channels.size()));
  if (schema.goal == Goal::Forecast) {
    if (!source.table() && cases.count() > 1)
      refuse("data.goal", source, "holds many series, and a forecast needs a single one");
    return windowsOf(cases, schema, source);
  }
  if (schema.goal != Goal::Regress) return cases;
  std::vector<double> targets;
  for (const std::string& label : cases.labels) {
    if (!label.empty() && !numberIn(label))
      refuse("data.goal", source, fmt::format("the target \"{}\" is not a number", label));
    targets.push_back(numberIn(label).value_or(std::nan("")));
  }
  cases.targetOrigin = originOf(targets);
  for (const double target : targets) cases.targets.push_back(static_cast<float>(target - cases.targetOrigin));
  return cases;
}

}  // namespace kiln::data
