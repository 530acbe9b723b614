#include <nlohmann/json.hpp>

#include "engine/data/schema.h"

namespace kiln::data {
namespace {

/// The parts of a layout that settings also have, as such settings, so that both are stored in the same words.
Reading asSettings(const tables::Layout& layout) {
  return {{.separator = layout.separator,
           .decimal = layout.decimal,
           .headingRow = layout.headingRow,
           .firstRow = layout.firstRow,
           .lastRow = layout.lastRow,
           .timeUnit = layout.timeUnit,
           .dates = layout.dates,
           .group = layout.group}};
}

/// Those that are not at their defaults.
nlohmann::json settingsToJson(Reading reading) {
  Reading plain;
  const Fields defaults = describe(plain, "");
  nlohmann::json json = nlohmann::json::object();
  for (const Field& field : describe(reading, "")) {
    if (field.get() != findField(defaults, field.about.key)->get()) json[field.about.key] = toString(field.get());
  }
  return json;
}

Reading settingsFromJson(const nlohmann::json& json, const std::string& source) {
  Reading reading;
  for (const Field& field : describe(reading, "")) {
    if (!json.contains(field.about.key)) continue;
    if (const auto fault = field.assignText(json.at(field.about.key).get<std::string>()))
      throw InputError({{field.about.key, *fault, source}});
  }
  return reading;
}

}  // namespace

std::string toJson(const Reading& reading) {
  nlohmann::json json{{"settings", settingsToJson(reading)}};
  if (const std::optional<tables::Layout>& layout = reading.table.precedent) {
    json["layout"] = settingsToJson(asSettings(*layout));
    json["layout"].update({{"names", layout->names},
                           {"gap_marks", layout->gapMarks},
                           {"time", layout->time},
                           {"rate", layout->rate},
                           {"unit", layout->unit}});
  }
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Reading readingFromJson(const std::string& text, const std::string& source) {
  try {
    const nlohmann::json json = nlohmann::json::parse(text);
    Reading reading = settingsFromJson(json.at("settings"), source);
    if (!json.contains("layout")) return reading;
    const nlohmann::json& layout = json.at("layout");
    const tables::Options found = settingsFromJson(layout, source).table;
    reading.table.precedent = {.separator = found.separator,
                               .decimal = found.decimal,
                               .headingRow = found.headingRow,
                               .firstRow = found.firstRow,
                               .lastRow = found.lastRow,
                               .names = layout.at("names"),
                               .gapMarks = layout.at("gap_marks"),
                               .dates = found.dates,
                               .time = layout.at("time"),
                               .timeUnit = found.timeUnit,
                               .group = found.group,
                               .rate = layout.at("rate"),
                               .unit = layout.at("unit")};
    return reading;
  } catch (const nlohmann::json::exception& error) {
    throw InputError(source, std::string("has a damaged layout: ") + error.what());
  }
}

}  // namespace kiln::data
