#include "engine/data/schema.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "engine/base/numbers.h"
#include "engine/base/text.h"

namespace kiln::data {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Schema::Channel, name, words, mean, deviation, cuts)

namespace {

using Json = nlohmann::json;
std::vector<std::string> encodingNames() { return {"scaled", "thermometer", "onehot"}; }

template <class Enum>
Enum named(const std::vector<std::string>& names, const Json& name, const std::string& source) {
  const auto found = std::ranges::find(names, name.get<std::string>());
  if (found == names.end()) throw InputError(source, "has a schema with the unknown word " + name.dump());
  return static_cast<Enum>(found - names.begin());
}

bool hasSoundPictures(const Schema& schema) {
  const auto isSide = [](int side) { return side >= 1 && side <= longestPictureSide; };
  const auto isLikeFirst = [&](const Schema::Channel& channel) {
    const auto isLevel = [](double cut) { return cut >= 0 && cut < 255; };
    return channel.words.empty() && channel.cuts == schema.channels[0].cuts &&
           std::ranges::all_of(channel.cuts, isLevel);
  };
  const Schema::Drawing drawing = schema.drawing.value_or(Schema::Drawing{0, 1});
  return isSide(schema.picture.height) && isSide(schema.picture.width) && schema.length == schema.picture.pixels() &&
         (schema.channels.size() == 1 || schema.channels.size() == 3) && schema.columns.empty() &&
         schema.goal != Goal::Forecast && std::ranges::all_of(schema.channels, isLikeFirst) && isSide(drawing.extent) &&
         drawing.ground >= 0 && drawing.ground <= 255;
}

bool isSound(const Schema& schema) {
  if (schema.picture != PictureSize() && !hasSoundPictures(schema)) return false;
  const auto spread = [](const Schema::Channel& channel) { return channel.deviation > 0; };
  const size_t channels = schema.rowsAreSeries ? 1 : schema.columns.size();
  return schema.goal != Goal::Auto && schema.length >= 1 && schema.length <= mostValues && schema.horizon >= 1 &&
         schema.horizon <= 10'000 && schema.outputs() >= 1 && schema.features() >= 1 && schema.targetDeviation > 0 &&
         schema.rate >= 0 && (schema.rate <= 1e6 || !schema.columns.empty()) && schema.stride >= 0 &&
         (schema.stride == 0 || (!schema.columns.empty() && !schema.rowsAreSeries)) &&
         std::ranges::all_of(schema.channels, spread) &&
         (schema.columns.empty() ? !schema.rowsAreSeries : schema.channels.size() == channels) &&
         (schema.goal == Goal::Forecast ? schema.targetChannel() < countOf(schema.channels) && !schema.rowsAreSeries
                                        : schema.horizon == 1);
}

}  // namespace

int Schema::featuresOf(const Channel& channel) const {
  if (!channel.words.empty()) return countOf(channel.words);
  if (encoding == Encoding::Scaled) return 1;
  return countOf(channel.cuts) + int{encoding == Encoding::OneHot && !channel.cuts.empty()};
}

int Schema::features() const {
  int total = 0;
  for (const Channel& channel : channels) total += featuresOf(channel);
  return total;
}

std::vector<std::string> Schema::featureNames() const {
  std::vector<std::string> names;
  for (const Channel& channel : channels) {
    std::vector<std::string> cuts;
    for (const double cut : channel.cuts) {
      const auto narrow = static_cast<float>(cut);
      cuts.push_back(narrow == cut ? fmt::format("{}", narrow) : fmt::format("{:.15g}", cut));
    }
    for (int i = 0; i < featuresOf(channel); ++i) {
      if (!channel.words.empty())
        names.push_back(fmt::format("{} = {}", channel.name, channel.words[i]));
      else if (encoding == Encoding::Scaled)
        names.push_back(channel.name);
      else if (encoding == Encoding::Thermometer)
        names.push_back(fmt::format("{} > {}", channel.name, cuts[i]));
      else if (i == countOf(cuts))
        names.push_back(fmt::format("{} > {}", channel.name, cuts.back()));
      else
        names.push_back(
            fmt::format("{}{} <= {}", i == 0 ? "" : fmt::format("{} < ", cuts[i - 1]), channel.name, cuts[i]));
    }
  }
  return names;
}

int Schema::targetChannel() const {
  return static_cast<int>(std::ranges::find(channels, target, &Channel::name) - channels.begin());
}

Reading Schema::readingOfOthers() const {
  Reading others = reading;
  if (isOfPictures()) {
    others.order = ArrayOrder::Pictures;
    others.pictures.width = picture.width;
    others.pictures.height = picture.height;
    others.pictures.colour = channels.size() == 1 ? Colour::Grey : Colour::Rgb;
    if (drawing) others.pictures.ground = drawing->ground;
    return others;
  }
  others.table.lastRow = 0;
  if (columns.empty()) others.table.rate = rate;
  // A model that stores no layout still knows the headings of its inputs.
  if (!layout() &&
      !std::ranges::all_of(columns, [](const std::string& name) { return parseInteger(name).has_value(); })) {
    others.table.precedent = {.headingRow = 1, .names = columns};
    others.table.precedent->names.push_back(target);
  }
  if (!layout() || layout()->headingRow == 0) return others;
  for (const Channel& channel : channels) {
    if (!channel.words.empty() && channel.name.find(';') == std::string::npos) others.table.words += ";" + channel.name;
  }
  return others;
}

bool Schema::hasLayoutOf(Schema other) const {
  if (channels.size() != other.channels.size()) return false;
  for (size_t i = 0; i < channels.size(); ++i) {
    other.channels[i].mean = channels[i].mean;
    other.channels[i].deviation = channels[i].deviation;
    other.channels[i].cuts = channels[i].cuts;
  }
  other.rate = rate;
  other.targetMean = targetMean;
  other.targetDeviation = targetDeviation;
  return other.toJson() == toJson();
}

std::string Schema::toJson() const {
  Json json{{"goal", goalNames().at(static_cast<size_t>(goal))},
            {"encoding", encodingNames().at(static_cast<size_t>(encoding))},
            {"columns", columns},
            {"table_width", tableWidth},
            {"rows_are_series", rowsAreSeries},
            {"target", target},
            {"channels", channels},
            {"classes", classes},
            {"target_mean", targetMean},
            {"target_deviation", targetDeviation},
            {"length", length},
            {"horizon", horizon},
            {"rate", rate}};
  if (stride > 0) json["stride"] = stride;
  if (isOfPictures()) json["picture"] = {{"height", picture.height}, {"width", picture.width}};
  if (drawing) json["drawing"] = {{"ground", drawing->ground}, {"extent", drawing->extent}};
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Schema Schema::fromJson(const std::string& text, const std::string& source) {
  try {
    const Json json = Json::parse(text);
    Schema schema{named<Goal>(goalNames(), json.at("goal"), source),
                  named<Encoding>(encodingNames(), json.at("encoding"), source),
                  json.at("columns"),
                  json.at("table_width"),
                  json.at("rows_are_series"),
                  json.at("target"),
                  json.at("channels"),
                  json.at("classes"),
                  json.at("target_mean"),
                  json.at("target_deviation"),
                  json.at("length"),
                  json.at("horizon"),
                  json.at("rate"),
                  json.value("stride", 0)};
    if (json.contains("picture")) schema.picture = {json["picture"].at("height"), json["picture"].at("width")};
    if (json.contains("drawing")) schema.drawing = {json["drawing"].at("ground"), json["drawing"].at("extent")};
    if (!isSound(schema)) throw InputError(source, "has a schema that contradicts itself");
    return schema;
  } catch (const Json::exception& error) {
    throw InputError(source, std::string("has a damaged schema: ") + error.what());
  }
}

}  // namespace kiln::data
