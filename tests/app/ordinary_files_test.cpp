#include <QTest>

#include "engine/base/text.h"
#include "engine/io/picture.h"
#include "engine/models/logic_ca/model/rule.h"
#include "tests/support/logs.h"
#include "tests/support/process.h"
#include "tests/support/rules.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

/// What a command said, and the cells of the table that it wrote, without the headings.
struct Written {
  explicit Written(const QStringList& arguments, const std::string& name = "out.csv") {
    const Path out = scratchFolder() / name;
    Cli cli(arguments + QStringList{"--device", "cpu", "--out", out.c_str()});
    if (cli.status() == 0) text = QString::fromStdString(readFile(out));
    errors = cli.errors;
    for (const QString& line : text.split('\n', Qt::SkipEmptyParts).mid(1)) rows << line.split(',');
  }

  QString text;
  QString errors;
  QList<QStringList> rows;
};

QString trainedOn(const char* preset, const Path& file, int iterations) {
  const Path run = scratchFolder();
  Cli cli({"train", preset, "--device", "cpu", "--out", run.c_str(), "--set", QString("data.train=") + file.c_str(),
           "--set", QString("train.iterations=%1").arg(iterations)});
  return cli.status() == 0 ? run.c_str() : cli.errors;
}

Written predicted(const QString& run, const std::string& file) {
  return Written({"predict", run, ordinaryFile(file).c_str()});
}

}  // namespace

/// The files of tests/files that are analysed, predicted on or drawn.
class OrdinaryFilesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void spectraPeakAtTheTrueFrequency() {
    struct Expected {
      const char* file;
      double frequency;
      const char* note = "";
      QStringList options{};
      double amplitude = 1;
    };
    for (const Expected& expected :
         std::vector<Expected>{{"spectrum/jittered_time.csv", 5, "resampled to 100 Hz"},
                               {"spectrum/rounded_time.csv", 10, "256 Hz"},
                               {"spectrum/repeated_stamps.csv", 2, "share a time"},
                               {"spectrum/dropped_rows.csv", 5, "skips 8 rows"},
                               {"spectrum/index_before_time.csv", 5, "time in column time"},
                               {"spectrum/scope_start_increment.csv", 25'000, "state a rate"},
                               {"spectrum/rate_in_header.csv", 100, "2000 Hz"},
                               {"spectrum/rate_in_header.csv", 50, "1000 Hz", {"--set", "data.sample_rate=1000"}},
                               {"spectrum/iso_stamps.csv", 5},
                               {"spectrum/date_and_clock.csv", 5, "Date and Time"},
                               {"spectrum/milliseconds.csv", 5},
                               {"spectrum/milliseconds.csv", 5000, "", {"--set", "data.time_unit=us"}},
                               {"spectrum/milliseconds.csv", 0.05, "even steps", {"--set", "data.time=none"}},
                               {"spectrum/epoch_nanoseconds.csv", 5, "nanoseconds"},
                               {"spectrum/falling_time.csv", 5, "order of time"},
                               {"spectrum/units_row.csv", 20, "", {"--column", "CH1"}},
                               {"spectrum/spaced_headings.txt", 5, "", {"--column", "Left (V)"}},
                               {"spectrum/settings_above.csv", 5, "3 lines above"},
                               {"spectrum/footer.csv", 5, "1 line below"},
                               {"spectrum/repeated_headings.csv", 5, "come again"},
                               {"spectrum/table_named.log", 5},
                               {"spectrum/series.npy", 5, "", {"--rate", "100"}},
                               {"spectrum/large_offset.csv", 5, "", {}, 0.4},
                               {"spectrum/empty_rows.csv", 0.05, "20 missing"},
                               {"spectrum/three_decimal_commas.csv", 5, "decimal commas"},
                               {"spectrum/sparse_column.csv", 2, "150 missing", {"--column", "/wheel/speed"}},
                               {"sounds/unknown_length.flac", 440, "", {}, 0.5}}) {
      const Written spectrum(QStringList{"spectrum", ordinaryFile(expected.file).c_str()} + expected.options);
      QVERIFY2(spectrum.rows.size() > 100, qPrintable(expected.file + spectrum.errors));
      const QStringList peak =
          std::ranges::max(spectrum.rows.mid(1), {}, [](const QStringList& row) { return row[1].toDouble(); });
      QVERIFY2(qFuzzyCompare(peak[0].toDouble(), expected.frequency) &&
                   std::abs(peak[1].toDouble() - expected.amplitude) < 0.02,
               qPrintable(expected.file + (": " + peak.join(' '))));
      VERIFY_CONTAINS(spectrum.errors, expected.note);
    }
    VERIFY_CONTAINS(Written({"spectrum", ordinaryFile("sounds/unfinished_header.wav").c_str()}).errors,
                    "never wrote the sizes");
    VERIFY_CONTAINS(
        Written({"spectrum", ordinaryFile("spectrum/footer.csv").c_str(), "--set", "data.goal=regress"}).errors,
        "data.goal: is not one of data.separator");
  }

  void predictionsLineUpWithTheirFile() {
    const QString fruit = trainedOn("network", ordinaryFile("tables/fruit.csv"), 300);
    const Written resaved = predicted(fruit, "tables/fruit_resaved.csv");
    QCOMPARE(qRound(resaved.rows.value(0).value(1).toDouble()), 15);
    QCOMPARE(qRound(resaved.rows.value(1).value(1).toDouble()), 5);
    for (const auto& [file, rows] : {std::pair{"fruit_gap", 3}, {"fruit_empty_row", 3}, {"fruit_no_width", 2}}) {
      const Written written = predicted(fruit, "tables/" + std::string(file) + ".csv");
      QCOMPARE(written.rows.size(), rows);
      VERIFY_CONTAINS(written.errors, "filled in 2 gaps");
    }
    const Path odd = writeScratchFile("odd.csv", "shaded;width\nPerhaps;1,500\nTrue;5\n");
    VERIFY_CONTAINS(Written({"predict", fruit, odd.c_str()}).errors, "data.decimal");
    VERIFY_CONTAINS(Written({"predict", fruit, odd.c_str(), "--set", "data.decimal=comma"}).errors,
                    "never saw, such as \"Perhaps\"");

    const Written words =
        predicted(trainedOn("network", ordinaryFile("tables/words.csv"), 200), "tables/words_two_rows.csv");
    QCOMPARE(words.rows.size(), 2);
    QCOMPARE(words.rows[0][1] + words.rows[1][1], "keepdrop");
  }

  void forecastsGoOnFromTheLatestRow() {
    for (const auto& [file, near] :
         {std::pair{"forecasts/newest_first.csv", 50.0}, {"forecasts/large_offset.csv", 1e7}}) {
      const Written written = predicted(trainedOn("forecast", ordinaryFile(file), 5), file);
      QVERIFY2(!written.rows.isEmpty(), qPrintable(written.errors));
      QCOMPARE(written.rows.last().last(), "2023-04-30");
      QVERIFY(std::abs(written.rows.last()[1].toDouble() - near) < 5 && written.rows.last()[1].contains('.'));
    }
  }

  void aLogGetsALabelOverTime() {
    const QString run = trainedOn("linoss", writeScratchFile("log.csv", MotionLog().text()), 60);
    const MotionLog faster{.activities = {"run", "sit", "walk"}, .secondsEach = 4, .rate = 100, .labelled = false};
    const Written written({"predict", run, writeScratchFile("new.csv", faster.text()).c_str()});
    VERIFY_CONTAINS(written.errors, "resampled to 50 Hz");
    QVERIFY(written.text.startsWith("case,prediction,p_run,p_sit,p_walk,start,end,first_line,last_line,time\n"));
    QCOMPARE(written.rows.size(), 11);
    for (const int second : {0, 1, 2, 4, 5, 6, 8, 9, 10}) {
      QCOMPARE(written.rows[second][1].toStdString(), faster.activities[second / 4]);
      QCOMPARE(written.rows[second][5].toDouble(), second);
    }
  }

  void anEarlierRunGoesOnWithItsRows() {
    const Path run = scratchFolder();
    const Path log = writeScratchFile("log.csv", MotionLog().text());
    QCOMPARE(
        Cli({"train", "network", "--device", "cpu", "--out", run.c_str(), "--set", QString("data.train=") + log.c_str(),
             "--set", "data.cases=rows", "--set", "data.target=doing", "--set", "train.iterations=2"})
            .status(),
        0);
    QString settings = QString::fromStdString(readFile(run / "experiment.toml"));
    replaceFile(run / "experiment.toml", settings.remove("cases = \"rows\"\n").toStdString());
    Cli resume({"resume", run.c_str(), "--device", "cpu", "--set", "train.iterations=4"});
    QCOMPARE(resume.status(), 0);
    VERIFY_CONTAINS(resume.errors, "from 6 columns");
  }

  void picturesGiveTheLetter() {
    const auto cellsOf = [](const std::string& name) {
      const Array picture = readPicture(ordinaryFile("pictures/" + name));
      return thresholded(fitPicture(picture, picture.shape()[0], picture.shape()[1], false), false, 0.5);
    };
    const Array letter = cellsOf("letter.png");
    QCOMPARE(std::ranges::count(letter.floats(), 1.F), 88);
    for (const char* name : {"masks_after_v5_header.bmp", "v3_header_565.bmp", "run_length.bmp",
                             "ink_with_one_highlight.png", "red_on_clear.png"})
      QVERIFY2(cellsOf(name) == letter, name);
  }

  void patternsKeepTheirGridAndNameTheirRule() {
    logic_ca::Rule rule = randomRule(1, Boundary::Periodic, 1);
    const Path model = scratchFolder() / "rule.safetensors";
    rule.toFile().write(model);
    const auto simulated = [&](const std::string& file) {
      return Written({"simulate", model.c_str(), "--start", ordinaryFile("patterns/" + file).c_str()}, "out.rle");
    };
    VERIFY_CONTAINS(simulated("glider_on_torus.rle").text, "x = 8, y = 8");
    VERIFY_CONTAINS(simulated("other_rule.rle").errors, "the file's rule, B36/S23, is not the model's");
  }
};

KILN_SUITE(OrdinaryFilesTest);

}  // namespace kiln::test

#include "ordinary_files_test.moc"
