#include <QTest>

#include "engine/base/text.h"
#include "engine/data/dataset.h"
#include "tests/support/logs.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

/// With nothing held out. Forecasts are of one step, so that a file of N rows has N - 32 cases.
data::Dataset readOrdinary(const std::string& name, const std::vector<std::string>& overrides = {}) {
  data::Settings settings;
  settings.train = ordinaryFile(name);
  settings.validationShare = settings.testShare = 0;
  if (name.starts_with("forecasts")) settings.goal = data::Goal::Forecast;
  tables::assignAll(describe(settings), overrides);
  return loadDataset(settings, {.sequential = !name.starts_with("tables")});
}

QString accountOf(const data::Dataset& dataset) {
  return QString::fromStdString(dataset.description() + "\n" + joined(dataset.notes, "\n"));
}

std::string labelsIn(const std::string& name) { return "data.train_labels=" + ordinaryFile("arrays/" + name).string(); }

}  // namespace

/// The files of tests/files that are learned from.
class OrdinaryTablesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void columnsAndRowsAreFound() {
    struct Expected {
      const char* file;
      const char* target;
      const char* inputs;
      int cases;
      int gaps;
      const char* note;
      std::vector<std::string> overrides{};
    };
    for (const Expected& expected : std::vector<Expected>{
             {"forecasts/missing_days.csv", "level", "level", 78, 10, "skips 10 rows"},
             {"forecasts/newest_first.csv", "level", "level", 88, 0, "put in order of time"},
             {"forecasts/two_series.csv", "level", "level", 176, 0, "column site parts the rows into 2 series"},
             {"forecasts/three_heading_rows.csv",
              "Close",
              "Close Volume",
              88,
              0,
              "time in column Date",
              {"data.target=Close"}},
             {"forecasts/logger_four_headings.dat",
              "Level",
              "Level Battery",
              88,
              0,
              "RECORD is left out",
              {"data.target=Level"}},
             {"forecasts/date_space_clock.txt", "flow", "level flow", 88, 0, "1 per day", {"data.target=flow"}},
             {"forecasts/two_blocks.csv", "level", "level", 88, 0, "left out 2 lines above"},
             {"forecasts/footer.csv", "level", "level", 88, 0, "left out 2 lines below"},
             {"forecasts/large_offset.csv", "level", "level", 88, 0, "lines 2 to 121"},
             {"forecasts/empty_rows.csv", "level", "level", 85, 4, "one column"},
             {"forecasts/sentinel.csv", "level", "level", 85, 4, "-999 marks 4 gaps"},
             {"forecasts/sentinel.csv", "level", "level", 88, 0, "headings on line 2", {"data.gaps=none"}},
             {"tables/units_row.csv", "label", "width mass", 60, 0, "(2 classes)"},
             {"tables/row_names.tsv", "sugar", "width mass", 60, 0, "one too few", {"data.target=sugar"}},
             {"tables/commented_headings.csv", "label", "width mass", 60, 0, "(2 classes)"},
             {"tables/numbered_headings.csv", "2", "0 1", 60, 0, "taken as the headings"},
             {"tables/numbered_headings.csv", "3", "1 2", 61, 0, "no headings", {"data.headings=absent"}},
             {"tables/aligned_with_blanks.txt", "sugar", "width mass", 60, 5, "between spaces"},
             {"tables/hash_in_first_cell.csv", "label", "width mass", 60, 0, "sample is left out"},
             {"tables/semicolon_in_a_note.csv", "label", "width mass note", 60, 0, "between commas"},
             {"tables/sep_line_pipes.csv", "label", "width mass", 60, 0, "between bars"},
             {"tables/mostly_dashes.csv", "sugar", "width rain", 60, 45, "gaps marked --"},
             {"tables/missing_spellings.csv", "sugar", "width mass", 60, 7, "#DIV/0!"},
             {"tables/na_labels.csv", "label", "width mass", 53, 0, "7 cases without a label"},
             {"tables/thousands.csv", "price", "width mass", 60, 0, "3,261.32 is read as 3261.32"},
             {"tables/thousands_with_points.csv", "Absatz", "Breite Masse", 60, 0, "1.845 is read as 1845"},
             {"tables/percent_and_currency.csv", "sold", "discount cost mass", 60, 0, "numbers in $"},
             {"tables/units_in_cells.csv", "label", "width mass", 60, 0, "numbers in cm"},
             {"tables/codes_among_numbers.csv", "label", "width mass", 60, 0, "batch is left out"},
             {"tables/codes_among_numbers.csv", "label", "width mass", 60, 0, "(2 classes)", {"data.ignore=batch"}},
             {"tables/shuffled_index.csv", "label", "width mass", 60, 0, "column 1 is left out"},
             {"tables/sorted_input.csv", "response", "dose", 60, 0, "estimate", {"data.goal=regress"}},
             {"tables/sorted_input.csv", "response", "dose", 60, 0, "estimate", {"data.keep=dose"}},
             {"tables/class_first_pixels.csv", "1", "2 3 4 5 6 7 8 9 10", 60, 0, "(3 classes)"}}) {
      const data::Dataset dataset = readOrdinary(expected.file, expected.overrides);
      const QString account = expected.file + (": " + accountOf(dataset));
      QVERIFY2(dataset.schema.target == expected.target && joined(dataset.schema.columns, " ") == expected.inputs &&
                   dataset.train.count() == expected.cases && dataset.gaps == expected.gaps,
               qPrintable(account));
      VERIFY_CONTAINS(account, expected.note);
    }
  }

  void valuesAreThoseThatWereMeant() {
    QCOMPARE(std::lround(readOrdinary("tables/row_names.tsv").schema.targetMean), 22);
    QCOMPARE(readOrdinary("tables/thousands.csv").train.raw.targets[1], 11320.88F);
    QCOMPARE(readOrdinary("tables/thousands_with_points.csv").train.raw.targets[1], 1845.F);
    QCOMPARE(readOrdinary("tables/percent_and_currency.csv").train.raw.values[1], 17.7F);
    QCOMPARE(readOrdinary("tables/aligned_with_blanks.txt").train.raw.targets[5], 16.62F);
    QCOMPARE(readOrdinary("tables/mostly_dashes.csv").schema.features(), 2);
    QCOMPARE(readOrdinary("forecasts/newest_first.csv").train.raw.targets.back(), 49.75F);
    QVERIFY(readOrdinary("forecasts/date_space_clock.txt", {"data.target=flow"}).train.raw.targets[0] > 700);
    for (const char* file : {"forecasts/sentinel.csv", "forecasts/two_series.csv", "forecasts/missing_days.csv"})
      QVERIFY2(readOrdinary(file).schema.targetDeviation < 3, file);
    const data::Dataset offset = readOrdinary("forecasts/large_offset.csv");
    QVERIFY(offset.schema.targetDeviation > 0.1 && offset.schema.targetDeviation < 1);
    VERIFY_CONTAINS(messageOf<InputError>([] { readOrdinary("forecasts/two_series.csv", {"data.group=none"}); }),
                    "data.group: the time 2023-01-01 is repeated");
  }

  void arraysFindTheirAxesAndLabels() {
    const data::Dataset plain = readOrdinary("arrays/series.npy", {labelsIn("labels.npy")});
    for (const char* labels : {"labels_heading_0.csv", "one_hot_labels.npy", "indexed_labels.csv"})
      QVERIFY2(
          readOrdinary("arrays/series.npy", {labelsIn(labels)}).train.encoded.targets == plain.train.encoded.targets,
          labels);
    QCOMPARE(joined(readOrdinary("arrays/series.npy", {labelsIn("word_labels.npy")}).schema.classes, " "), "fast slow");
    VERIFY_CONTAINS(accountOf(readOrdinary("arrays/channels_first.npy", {labelsIn("labels.npy")})),
                    "data.axes=channels_first gives 50 steps in 3 channels");
    QCOMPARE(readOrdinary("arrays/channels_first.npy", {labelsIn("labels.npy"), "data.axes=channels_first"})
                 .train.raw.values,
             plain.train.raw.values);
  }

  void foldersOfSounds() {
    const data::Dataset mixed = readOrdinary("sounds/mixed_formats");
    QCOMPARE(mixed.train.count(), 8);
    QCOMPARE(mixed.train.raw.nameOf(2), "high/2.aiff");
    VERIFY_CONTAINS(messageOf<InputError>([] { readOrdinary("sounds/split_folders"); }),
                    "test and train and within them high, low");
  }
};

KILN_SUITE(OrdinaryTablesTest);

}  // namespace kiln::test

#include "ordinary_tables_test.moc"
