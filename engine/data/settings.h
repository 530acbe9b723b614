#pragma once

#include <string>

#include "engine/data/pictures/settings.h"
#include "engine/io/tables/options.h"

namespace kiln::data {

enum class Goal : uint8_t { Auto, Classify, Regress, Forecast };
enum class Example : uint8_t { Tones, Beats, Spirals, Multiplexer, None };
enum class Encoding : uint8_t { Scaled, Thermometer, OneHot };

enum class ArrayOrder : uint8_t { Auto, StepsFirst, ChannelsFirst, Pictures };
enum class Cut : uint8_t { Auto, Rows, Windows };
enum class Split : uint8_t { Auto, Random, Time, File, Group };

using tables::Notes;

/// What overrules the reading of a file.
struct Reading {
  tables::Options table{};
  ArrayOrder order = ArrayOrder::Auto;
  PictureReading pictures{};

  bool operator==(const Reading&) const = default;
};

struct Settings {
  Example example = Example::Tones;
  std::string train;
  std::string test;
  std::string trainLabels;
  std::string testLabels;
  Goal goal = Goal::Auto;
  std::string target;
  std::string ignore;
  double validationShare = 0.15;
  double testShare = 0.2;
  int window = 32;
  int horizon = 1;
  std::string keep;
  Cut cut = Cut::Auto;
  int length = 0;
  int stride = 0;
  Split split = Split::Auto;
  Reading reading;
  double threshold = 0.5;
  Augmentation augmentation;

  /// Whether it names pictures, or waits for them.
  [[nodiscard]] bool isForPictures() const;

  bool operator==(const Settings&) const = default;
};

/// How a model takes its cases.
struct Form {
  bool sequential = false;  ///< Whether the cells of a table's row are the steps of a series.
  Encoding encoding = Encoding::Scaled;
  int levels = 4;
};

Fields describe(Settings& settings);
/// Those apply that bear on a file of this name.
Fields describe(Reading& reading, const std::string& file);
/// What can be found without reading the files.
Problems check(const Settings& settings);
std::vector<std::string> goalNames();

}  // namespace kiln::data
