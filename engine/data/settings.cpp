#include "engine/data/settings.h"

#include <algorithm>
#include <filesystem>

#include "engine/data/pictures/files.h"
#include "engine/io/folder_files.h"

namespace kiln::data {

namespace {

bool mayBeATable(const std::string& file) {
  return !file.empty() && !hasSuffix(file, {".ts"}) && !hasSuffix(file, soundSuffixes());
}

Fields caseFields(Settings& settings, bool pictures) {
  const bool table = !pictures && mayBeATable(settings.train);
  const bool mayCut = table && settings.goal != Goal::Forecast;
  return {
      Field::text({"data.keep", "Kept columns", "Columns that are inputs even if Kiln would leave them out."},
                  settings.keep)
          .when(table),
      Field::choice({"data.cases", "A case is",
                     "One row of a table, or a window of consecutive rows. Auto cuts a timed log whose label lasts, "
                     "and a folder of logs, into windows."},
                    settings.cut, {"auto", "rows", "windows"})
          .worded({"Go by the data", "A row", "A window of rows"})
          .when(mayCut),
      Field::integer(
          {"data.length", "Window length",
           "The steps in each window of a log. At 0 it is about two seconds, or half as long as a label lasts."},
          settings.length, 0, 1'000'000)
          .in("steps")
          .when(mayCut && settings.cut != Cut::Rows),
      Field::integer(
          {"data.stride", "Stride", "The steps from one window's start to the next. At 0 it is half a window."},
          settings.stride, 0, 1'000'000)
          .in("steps")
          .when(mayCut && settings.cut != Cut::Rows),
      Field::choice({"data.split", "Split",
                     "What is held out: cases at random, the latest of each class, whole files, or whole groups. "
                     "Windows that overlap never lie on both sides."},
                    settings.split, {"auto", "random", "time", "file", "group"})
          .worded({"Go by the data", "At random", "By time", "By file", "By group"})
          .when(!settings.train.empty()),
  };
}

Fields readingFields(Reading& reading, const std::string& file, bool pictures) {
  Fields fields = describe(reading.table, !pictures && mayBeATable(file), !pictures && !file.empty());
  fields.push_back(Field::choice({"data.axes", "Array axes",
                                  "The order of a 3-D array after its cases. Auto takes the steps first, unless that "
                                  "leaves a single step. Pictures are height, width and perhaps channels."},
                                 reading.order, {"auto", "steps_first", "channels_first", "pictures"})
                       .worded({"Go by the file", "Steps, channels", "Channels, steps", "Pictures"})
                       .when(hasSuffix(file, {".npy"})));
  std::ranges::move(describe(reading.pictures, pictures), std::back_inserter(fields));
  return fields;
}

}  // namespace

bool Settings::isForPictures() const {
  return train.empty() ? example == Example::None : holdsPictures(train, reading);
}

Fields describe(Reading& reading, const std::string& file) {
  return readingFields(reading, file, holdsPictures(file, reading));
}

std::vector<std::string> goalNames() { return {"auto", "classify", "regress", "forecast"}; }

Fields describe(Settings& settings) {
  const bool own = !settings.train.empty();
  const bool pictures = settings.isForPictures();
  const bool mayForecast = settings.goal == Goal::Forecast ||
                           (settings.goal == Goal::Auto && !pictures && (own || settings.example == Example::Beats));
  constexpr Field::Kind file = Field::Kind::File;
  Fields fields{
      Field::text(
          {"data.train", "Training data",
           "A table or a log, a .ts, .npy or IDX file, a folder of logs, or a folder with a folder of sounds or "
           "pictures for each class."},
          settings.train, file)
          .essential(),
      Field::choice({"data.example", "Example", "The generated data that is used when there is no training file."},
                    settings.example, {"tones", "beats", "spirals", "multiplexer", "none"})
          .essential()
          .when(!own),
      Field::text({"data.train_labels", "Training labels", "One column of labels, for training data that holds none."},
                  settings.trainLabels, file)
          .when(own, "data.train"),
      Field::text({"data.test", "Test data", "Data of the same kind, which is scored but never chooses the model."},
                  settings.test, file)
          .when(own, "data.train"),
      Field::text({"data.test_labels", "Test labels", "One column of labels, for test data that holds none."},
                  settings.testLabels, file)
          .when(!settings.test.empty(), "data.test"),
      Field::choice({"data.goal", "Goal",
                     "To tell classes apart, to estimate a number, or to continue a series. Auto goes by the data."},
                    settings.goal, goalNames())
          .worded({"Go by the data", "Classify", "Estimate a number", "Forecast"})
          .essential(),
      Field::text({"data.target", "Target column", "The column to learn, by its heading or its number from 1."},
                  settings.target)
          .essential()
          .when(own && !pictures),
      Field::text({"data.ignore", "Ignored columns", "Columns that are no inputs, separated by semicolons."},
                  settings.ignore)
          .when(own && !pictures),
      Field::real(
          {"data.validation_share", "Validation share",
           "The share of the training data that is held out to choose the best model. At 0 the last model is kept."},
          settings.validationShare, 0, 0.9),
      Field::real(
          {"data.test_share", "Test share", "The share that is held out for testing when there is no test file."},
          settings.testShare, 0, 0.9)
          .when(settings.test.empty()),
      Field::integer({"data.window", "Window", "How many past steps a forecast sees."}, settings.window, 1, 1'000'000)
          .in("steps")
          .when(mayForecast),
      Field::integer({"data.horizon", "Horizon", "How many steps ahead it looks."}, settings.horizon, 1, 10'000)
          .in("steps")
          .when(mayForecast),
      Field::real({"data.threshold", "Threshold",
                   "Where a pixel is cut into two levels, the share of white above which it is 1."},
                  settings.threshold, 0, 0.99)
          .when(pictures),
  };
  std::ranges::move(caseFields(settings, pictures), std::back_inserter(fields));
  std::ranges::move(readingFields(settings.reading, settings.train, pictures), std::back_inserter(fields));
  std::ranges::move(describe(settings.augmentation, pictures), std::back_inserter(fields));
  return fields;
}

Problems check(const Settings& settings) {
  Problems problems;
  Settings copy = settings;
  for (const Field& field : describe(copy)) {
    const std::string name = toString(field.get());
    if (std::error_code ignored;
        field.kind == Field::Kind::File && field.applies && !name.empty() && !std::filesystem::exists(name, ignored))
      problems.push_back({field.about.key, name + " does not exist"});
  }
  if (settings.train.empty() && settings.example == Example::None) {
    problems.push_back({"data.train",
                        "this needs your pictures, since Kiln downloads nothing. Set data.train to a folder with a "
                        "folder for each class, or to an IDX file such as MNIST's train-images-idx3-ubyte.gz, with its "
                        "labels beside it; and data.test to the test set"});
  }
  if (settings.test.empty() && settings.validationShare + settings.testShare > 0.95)
    problems.push_back({"data.validation_share", "the two shares leave next to nothing to train on"});
  return problems;
}

}  // namespace kiln::data
