#include "engine/data/settings.h"

#include <filesystem>

namespace kiln::data {

std::vector<std::string> goalNames() { return {"auto", "classify", "regress", "forecast"}; }

Fields describe(Settings& settings) {
  const bool own = !settings.train.empty();
  const bool mayForecast =
      settings.goal == Goal::Forecast || (settings.goal == Goal::Auto && (own || settings.example == Example::Beats));
  constexpr Field::Kind file = Field::Kind::File;
  return {
      Field::text({"data.train", "Training data",
                   "A CSV or TSV table, a .ts or .npy file, or a folder with a folder of WAV files for each class."},
                  settings.train, file)
          .essential(),
      Field::choice({"data.example", "Example", "The generated data that is used when there is no training file."},
                    settings.example, {"tones", "beats", "spirals", "multiplexer"})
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
          .when(own),
      Field::text({"data.ignore", "Ignored columns", "Columns that are no inputs, separated by semicolons."},
                  settings.ignore)
          .when(own),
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
      Field::real({"data.sample_rate", "Sound rate",
                   "Sounds are resampled to this many samples a second; at 0, to the lowest rate among them."},
                  settings.rate, 0, 1e6)
          .in("Hz")
          .when(own),
  };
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
  if (settings.test.empty() && settings.validationShare + settings.testShare > 0.95)
    problems.push_back({"data.validation_share", "the two shares leave next to nothing to train on"});
  return problems;
}

}  // namespace kiln::data
