#include <QTest>

#include <set>

#include "engine/base/text.h"
#include "engine/data/dataset.h"
#include "tests/support/logs.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

data::Dataset windowsOfLog(const Path& path, const std::vector<std::string>& overrides = {}) {
  data::Settings settings;
  settings.train = path;
  tables::assignAll(describe(settings), overrides);
  return loadDataset(settings, {.sequential = true});
}

/// Whether any line of a file is in windows of two parts, or a part has no window.
bool leaksOrLacks(const data::Dataset& dataset) {
  std::map<std::pair<std::string, int>, std::string> owners;
  for (const data::Dataset::Part* part : {&dataset.train, &dataset.validation, &dataset.test}) {
    if (part->count() == 0) return true;
    for (const data::Place& place : part->raw.places) {
      for (int line = place.firstLine; line <= place.lastLine; ++line) {
        if (owners.try_emplace({part->raw.parts[place.part].file, line}, part->name).first->second != part->name)
          return true;
      }
    }
  }
  return false;
}

std::set<std::string> provenancesIn(const data::Cases& cases) {
  std::set<std::string> names;
  for (const data::Place& place : cases.places)
    names.insert(cases.parts[place.part].file + cases.parts[place.part].group);
  return names;
}

}  // namespace

class LogWindowsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aRawLogIsCutWithinItsLabelsAndSplitByTime() {
    const Path file = writeScratchFile("log.csv", MotionLog().text());
    const data::Dataset dataset = windowsOfLog(file);
    QCOMPARE(joined(dataset.schema.columns, " "), "ax ay az gx gy gz");
    QCOMPARE(dataset.schema.target, "doing");
    QCOMPARE(dataset.schema.rate, 50.0);
    QCOMPARE(dataset.schema.length, 100);
    QCOMPARE(dataset.schema.stride, 50);
    QCOMPARE(dataset.train.raw.nameOf(0), "log.csv, lines 2 to 101, at 5000.0");
    QCOMPARE(tables::sortedLabels(dataset.test.raw.labels), dataset.schema.classes);
    for (int index = 0; index < dataset.train.count(); ++index) {
      const data::Place& place = dataset.train.raw.places[index];
      for (const int line : {place.firstLine, place.lastLine})
        QCOMPARE(dataset.train.raw.labels[index], MotionLog().activities[(line - 2) / 600]);
    }
    QVERIFY(!leaksOrLacks(dataset));
    QVERIFY(!leaksOrLacks(windowsOfLog(file, {"data.length=30", "data.stride=1"})));
    QVERIFY(!leaksOrLacks(windowsOfLog(file, {"data.length=20", "data.split=random"})));
    QCOMPARE(windowsOfLog(file, {"data.cases=rows"}).schema.stride, 0);
    QCOMPARE(windowsOfLog(file, {"data.sample_rate=25"}).schema.length, 50);
    VERIFY_CONTAINS(messageOf<InputError>([&] { windowsOfLog(file, {"data.length=700"}); }),
                    "data.length: has 600 rows");
    VERIFY_CONTAINS(messageOf<InputError>([&] { windowsOfLog(file, {"data.split=group"}); }), "data.group");
  }

  void subjectsStayOnOneSide() {
    std::string text = MotionLog{.subject = "0"}.headings();
    for (const char* subject : {"1", "2", "3", "4", "5"})
      text += MotionLog{.secondsEach = 4, .subject = subject}.rows();
    const data::Dataset dataset = windowsOfLog(writeScratchFile("all.csv", text));
    QCOMPARE(dataset.schema.layout()->group, "subject");
    QCOMPARE(dataset.schema.channels.size(), 6);
    QCOMPARE(provenancesIn(dataset.train.raw).size(), 3);
    QCOMPARE(provenancesIn(dataset.validation.raw).size(), 1);
    QCOMPARE(provenancesIn(dataset.test.raw).size(), 1);
    QVERIFY(!leaksOrLacks(dataset));
  }

  void aFolderIsLabelledByNamesAndSplitByFile() {
    for (const char* between : {"/", "_"}) {
      const Path folder = scratchFolder();
      for (int index = 0; index < 10; ++index) {
        const std::string activity = index % 2 == 0 ? "run" : "walk";
        const Path file = folder / (activity + between + std::to_string(index) + ".csv");
        makeFolder(file.parent_path());
        replaceFile(file,
                    MotionLog{.activities = {activity}, .rate = index == 4 ? 100.0 : 50.0, .labelled = false}.text());
      }
      const data::Dataset dataset = windowsOfLog(folder);
      QCOMPARE(joined(dataset.schema.classes, " "), "run walk");
      QCOMPARE(provenancesIn(dataset.train.raw).size(), 6);
      QCOMPARE(provenancesIn(dataset.test.raw).size(), 2);
      QCOMPARE(dataset.train.count(), 6 * 11);
      VERIFY_CONTAINS(joined(dataset.notes, "\n").c_str(), "4.csv: rows at 100 Hz are resampled to 50 Hz");
    }
  }

  void noWindowSpansAPauseOrARestart() {
    std::string text = "time,x,label\n";
    for (int row = 0; row < 400; ++row) {
      const int tenths = row < 100 ? row : row < 200 ? row + 5000 : row - 200;
      text += std::to_string(tenths / 10.0) + "," + std::to_string(row % 7) +
              (row < 300   ? ",a\n"
               : row < 395 ? ",b\n"
                           : ",c\n");
    }
    const data::Dataset dataset =
        windowsOfLog(writeScratchFile("log.csv", text),
                     {"data.length=30", "data.stride=30", "data.test_share=0", "data.validation_share=0"});
    QCOMPARE(dataset.train.count(), 12);
    for (const data::Place& place : dataset.train.raw.places)
      QCOMPARE((place.firstLine - 2) / 100, (place.lastLine - 2) / 100);
    VERIFY_CONTAINS(joined(dataset.notes, "\n").c_str(), "\"c\" never lasts a whole window");
  }

  void aSecondClockIsNoChannel() {
    std::string text = "stamp,elapsed,x,label\n";
    for (int row = 0; row < 400; ++row) {
      text += std::to_string(1'710'000'000'000 + 10 * row) + "," + std::to_string(row / 100.0) + "," +
              std::to_string(row % 7) + (row < 200 ? ",a\n" : ",b\n");
    }
    QCOMPARE(joined(windowsOfLog(writeScratchFile("log.csv", text)).schema.columns, " "), "x");
  }

  void theLayoutIsStored() {
    const data::Schema schema = windowsOfLog(writeScratchFile("log.csv", MotionLog().text()), {"data.gaps=-1"}).schema;
    data::Schema stored = data::Schema::fromJson(schema.toJson(), "");
    stored.reading = data::readingFromJson(toJson(schema.reading), "");
    QVERIFY(stored == schema);
    QCOMPARE(stored.layout()->timeUnit, tables::TimeUnit::Milliseconds);
    VERIFY_CONTAINS(messageOf<InputError>([] { data::readingFromJson("{}", "model"); }), "damaged layout");
  }
};

KILN_SUITE(LogWindowsTest);

}  // namespace kiln::test

#include "log_windows_test.moc"
