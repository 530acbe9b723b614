#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/data/settings.h"
#include "engine/data/source.h"

namespace kiln::data {

/// All that training learned about its data, so that other files are read and scaled in the same way.
struct Schema {
  struct Channel {
    std::string name;
    std::vector<std::string> words{};  ///< Of a column of words, each of which is a feature.
    double mean = 0;
    double deviation = 1;
    std::vector<double> cuts{};  ///< Between the levels of a thermometer or one-hot code, in the data's units.
    bool operator==(const Channel&) const = default;
  };

  /// What pictures of one thing on a plain ground have in common.
  struct Drawing {
    int ground;  ///< Its brightness.
    int extent;  ///< The pixels that the thing spans along its longer side, as a median.

    bool operator==(const Drawing&) const = default;
  };

  Goal goal = Goal::Classify;
  Encoding encoding = Encoding::Scaled;
  std::vector<std::string> columns;  ///< The inputs, if the data was a table.
  int tableWidth = 0;
  bool rowsAreSeries = false;
  std::string target;  ///< Its column.
  std::vector<Channel> channels;
  std::vector<std::string> classes;
  double targetMean = 0;
  double targetDeviation = 1;
  int length = 1;  ///< Of the longest training case; for a forecast, the window.
  int horizon = 1;
  double rate = 0;  ///< In Hz, where known.
  int stride = 0;   ///< The steps from window to window, if logs are cut into those.
  /// The settings that the training data was read with. If it was a table, its layout is their precedent.
  Reading reading{};

  PictureSize picture{};  ///< If the cases are pictures; their pixels are then the steps.
  std::optional<Drawing> drawing{};

  [[nodiscard]] bool isOfPictures() const { return picture.height > 0; }
  [[nodiscard]] int featuresOf(const Channel& channel) const;
  /// What a model sees at each step.
  [[nodiscard]] int features() const;
  [[nodiscard]] std::vector<std::string> featureNames() const;
  [[nodiscard]] int outputs() const { return goal == Goal::Classify ? static_cast<int>(classes.size()) : horizon; }
  /// The channel that a forecast continues.
  [[nodiscard]] int targetChannel() const;

  /// Null unless the training data was a table.
  [[nodiscard]] const tables::Layout* layout() const {
    return reading.table.precedent ? &*reading.table.precedent : nullptr;
  }
  /// How to read another file for the same model.
  [[nodiscard]] Reading readingOfOthers() const;

  /// Whether another schema differs only in its scaling and its cuts.
  [[nodiscard]] bool hasLayoutOf(Schema other) const;

  /// Without the reading.
  [[nodiscard]] std::string toJson() const;
  /// Throws InputError unless the text is a sound schema.
  static Schema fromJson(const std::string& text, const std::string& source);
  bool operator==(const Schema&) const = default;
};

std::string toJson(const Reading& reading);
/// Throws InputError.
Reading readingFromJson(const std::string& text, const std::string& source);

/// Decides the goal, the target, the inputs and the windows, and adds a note for each choice that the settings left
/// open. Nothing is fitted yet.
Schema chooseColumns(const Source& source, const Settings& settings, const Form& form, Notes& notes);

enum class Purpose : uint8_t { Training, Prediction };

/// What it took to make cases of a source.
struct Account {
  Notes notes;
  int64_t gaps = 0;  ///< Missing inputs.
};

/// The cases of a source, with their targets where those are numbers. A forecast's case is a window, and there is one
/// for each step from the window's length on. A log's windows lie within one label for training, and evenly
/// otherwise.
Cases casesOf(const Source& source, const Schema& schema, Purpose purpose, Account& account);
/// For prediction, without the account.
Cases casesOf(const Source& source, const Schema& schema);

/// Sets the classes, the length, the scaling and the cuts. The threshold is for pictures of two levels.
void fit(Schema& schema, const Cases& training, int levels, double threshold = 0.5);

/// Cases as a model takes them: with features for channels, no gaps, and a scaled target or a class's number (-1 for
/// one that training never saw). Pictures stay bytes, which a device turns into features.
Cases encode(const Cases& cases, const Schema& schema);
/// A model's output for a case that is not a class, in the data's units.
double decode(const Schema& schema, const Cases& raw, int index, double output);

}  // namespace kiln::data
