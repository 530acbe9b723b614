#include <QJsonArray>
#include <QRegularExpression>
#include <QTest>

#include "engine/experiment/presets.h"
#include "engine/models/model_file.h"
#include "tests/support/browser.h"
#include "tests/support/exports.h"
#include "tests/support/logs.h"
#include "tests/support/sounds.h"
#include "tests/support/suite.h"

namespace kiln::test::series_page {
namespace {

constexpr const char* markup = "</script><img/src=x>";

/// Classes come in the model's order.
std::vector<double> shownAnswers(Browser& browser) {
  const QJsonValue shown = browser.evaluate(R"(
      [...element(model.outputs > 1 ? 'outputs' : 'answer').querySelectorAll('data')]
        .map((cell) => [model.classes.indexOf(cell.closest('tr')?.cells[0].textContent), Number(cell.value)])
        .sort((a, b) => a[0] - b[0]).map((pair) => pair[1]))");
  std::vector<double> answers;
  for (const QJsonValueRef value : shown.toArray()) answers.push_back(value.toDouble());
  return answers;
}

void load(Browser& browser, const Path& file) {
  browser.evaluate("element('own').replaceChildren()");
  browser.chooseFile("file", file);
  browser.await("element('own').children.length > 0");
}

/// The message, if the old answer has gone.
QString refusalOf(Browser& browser, const QString& text) {
  browser.paste("text", text);
  return browser.evaluate("element('answer').checkVisibility()").toBool() ? "an answer" : browser.textOf("error");
}

TensorFile forecaster(const Path& log, const std::string& target) {
  return brieflyTrained("forecast", {"data.train=" + log.string(), "data.target=" + target, "data.window=12"});
}

}  // namespace

class SeriesPageTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void everyLineOfAFileIsAnsweredAsPredictDoes() {
    for (const std::string third : {markup, ""}) {
      const Path file = writeScratchFile("series.ts", sampleSeries(third));
      const TensorFile model = brieflyTrained("linoss", {"data.train=" + file.string()});
      const Path page = exportedFile(model, ModelFormat::Html);
      QVERIFY(std::filesystem::file_size(page) < 300'000);
      Browser browser(page);
      VERIFY_CONTAINS(browser.textOf("lead"), "16 steps in 2 channels");
      QCOMPARE(browser.evaluate("model.examples.length"), 0);
      const std::vector<double> generated = shownAnswers(browser);
      browser.click("frequency", {0.8, 0.5});
      QVERIFY(shownAnswers(browser) != generated);

      load(browser, file);
      browser.evaluate("element('series').focus()");
      for (const std::vector<double>& expected : predicted(model, file)) {
        QVERIFY(largestDifference(shownAnswers(browser), expected) < 1e-4);
        browser.press(Qt::Key_Down);
      }
      QVERIFY(third.empty() || browser.textOf("outputs").contains(markup));
      browser.becomePhone();
      QVERIFY(browser.fitsPhone());
      QCOMPARE(browser.problems(), QStringList());
    }
  }

  void columnsAreMatchedByNameOrRefused() {
    const TensorFile model =
        brieflyTrained("linoss", {"data.train=" + writeScratchFile("a.ts", sampleSeries("odd")).string()});
    const std::vector<double> expected = predicted(model, writeScratchFile("b.ts", "@data\n1,0.5,-1:38,?,44\n")).at(0);
    Browser browser(exportedFile(model, ModelFormat::Html));
    browser.paste("text", "Channel 2;\"a;b\";channel 1;label\n38;x;1;7\n;y;0.5;7\n44;z;-1;7\n");
    QVERIFY(largestDifference(shownAnswers(browser), expected) < 1e-4);
    VERIFY_CONTAINS(browser.textOf("reading"), "Read by name: channel 1, channel 2. Not used: “a;b”, “label”.");
    VERIFY_CONTAINS(browser.textOf("reading"), "Filled 1 gap");
    browser.paste("text", "1,0.5,-1:38,?,44:slow");
    QVERIFY(largestDifference(shownAnswers(browser), expected) < 1e-4);

    browser.paste("text", "day,channel 1,channel 2\n2/1/2024,1,38\n1/1/2024,0,41");
    VERIFY_CONTAINS(browser.textOf("reading"), "cannot check the order");

    const std::vector<std::pair<QString, QString>> refusals{
        {"1,0.5,-1\n38,41,44", "no column is named “channel 1”"},
        {"channel 1,1,0.5\nchannel 2,38,41", "no column is named “channel 2”"},
        {"channel 1,channel 2,channel 2\n1,2,3", "2 columns are named"},
        {"channel 1;channel 2\n1;2\n0,5;3", "line 3 of “channel 1” holds “0,5”"},
        {"channel 1,channel 2\n\"1,200\",3", "no thousands separator"},
        {"channel 1,channel 2\n1,200,3", "line 2 has 3 cells under 2 headings"},
        {"channel 1,channel 2\n1,2\n\n3,4", "line 3 is empty"},
        {"channel 1,channel 2\n1,\n2,", "“channel 2” has no values"},
        {"channel 1,channel 2\n1,0x10", "not a number"},
        {"channel 1,channel 2\n1e300,1\n2,2", "overflows"},
        {"t,channel 1,channel 2\n3,1,2\n2,1,2\n1,1,2", "“t” runs backward"},
        {"when,channel 1,channel 2\n2024-01-01,1,2\n2024-01-02,1,2\n2024-01-03,1,2\n2024-01-09,1,2", "in line 5"},
        {"1,2,3:slow", "has 1 channel, but the model reads 2"},
        {"1,2,3:4,5", "channels of different lengths"}};
    for (const auto& [text, reason] : refusals) VERIFY_CONTAINS(refusalOf(browser, text), reason);

    browser.leaveAndReturn();
    QCOMPARE(browser.evaluate("element('text').value === ''"), browser.evaluate("element('answer').checkVisibility()"));
    QCOMPARE(browser.problems(), QStringList());
  }

  void aModelOfWindowsStatesItsRateAndRefusesAWholeLog() {
    const TensorFile model =
        brieflyTrained("linoss", {"data.train=" + writeScratchFile("log.csv", MotionLog().text()).string()});
    VERIFY_CONTAINS(readFile(exportedFile(model, ModelFormat::C)).c_str(), "trained on 50 steps a second");
    Browser browser(exportedFile(model, ModelFormat::Html));
    VERIFY_CONTAINS(refusalOf(browser, MotionLog{.activities = {"run"}, .secondsEach = 3}.text().c_str()),
                    "one window of 100");
    QCOMPARE(refusalOf(browser, MotionLog{.activities = {"run"}, .secondsEach = 2}.text().c_str()), "an answer");
  }

  void aRowIsASeriesIfItWasInTraining() {
    QString table = "label,a,b,c\n";
    for (int row = 0; row < 30; ++row)
      table += QString("%1,%2,%3,%4\n").arg(row % 2).arg(row % 5).arg(row % 3).arg(row % 2 * 3);
    const Path file = writeScratchFile("rows.csv", table.toStdString());
    const TensorFile model = brieflyTrained("linoss", {"data.train=" + file.string()});
    Browser browser(exportedFile(model, ModelFormat::Html));
    browser.paste("text", "c,label,a,b\n3,1,1,1");
    QVERIFY(largestDifference(shownAnswers(browser), predicted(model, file).at(1)) < 1e-4);
    VERIFY_CONTAINS(refusalOf(browser, "1,1,1,3"), "If one is a label");
  }

  void aForecastReadsWordsAndGapsAndReloadsItsFile() {
    const Path log = writeScratchFile("log.csv", sampleLog(2'000'000));
    const TensorFile model = forecaster(log, "level");
    Browser browser(exportedFile(model, ModelFormat::Html));
    load(browser, log);
    QVERIFY(largestDifference(shownAnswers(browser), predicted(model, log).back()) < 1e-4);
    QVERIFY(browser.textOf("answer").contains(QRegularExpression("^[12]\u202f\\d{3}\u202f\\d{3}\\.\\d+$")));

    const std::string shorter = sampleLog(50).substr(0, sampleLog(50).find("2024-01-13"));
    replaceFile(log, shorter);
    load(browser, log);
    QVERIFY(largestDifference(shownAnswers(browser), predicted(model, log).back()) < 1e-4);
    load(browser, writeScratchFile("bad.csv", "wind,sky,level\n1,fog,2\n"));
    VERIFY_CONTAINS(browser.textOf("error"), "bad.csv cannot be used: line 2 of “sky” holds “fog”");
    QCOMPARE(shownAnswers(browser).size(), 0);
    VERIFY_CONTAINS(refusalOf(browser, "wind,sky,level\n1,rain,2"), "a forecast needs 12 steps");
    QCOMPARE(browser.problems(), QStringList());
  }

  void aSoundIsHeardAsPredictHearsIt() {
    const Path sounds = scratchFolder();
    writeSoundClasses(sounds, 5);
    const TensorFile model = brieflyTrained("linoss", {"data.train=" + sounds.string()});
    const Path tone = writeScratchFile("tone.wav", toneFile(120, 9));
    Browser browser(exportedFile(model, ModelFormat::Html));
    load(browser, tone);
    QVERIFY(largestDifference(shownAnswers(browser), predicted(model, tone).at(0)) < 1e-3);
  }

  void theCarbonDioxideRecordIsForecast() {
    SKIP_WITHOUT_REFERENCE();
    const Path file = referenceFolder() / "data/timeseries/co2.csv";
    const TensorFile model = forecaster(file, "co2");
    Browser browser(exportedFile(model, ModelFormat::Html));
    load(browser, file);
    QVERIFY(largestDifference(shownAnswers(browser), predicted(model, file).back()) < 1e-3);
  }

  void examplesAreIncludedOnlyOnRequest() {
    const Path file = writeScratchFile("series.ts", sampleSeries("odd"));
    const Path run = scratchFolder() / "run";
    const Path page = scratchFolder() / "page.html";
    const QString data = file.c_str();
    QCOMPARE(Cli({"train", presetFile("linoss").c_str(), "--device=cpu", "--out", run.c_str(), "--set",
                  "train.iterations=60", "--set", "data.train=" + data, "--set", "data.test=" + data})
                 .status(),
             0);
    QCOMPARE(Cli({"export", run.c_str(), "--format", "html", "--examples", "--out", page.c_str()}).status(), 0);
    Browser browser(page);
    QCOMPARE(browser.evaluate("element('examples').children.length"), 12);
    browser.press(Qt::Key_Tab);
    browser.press(Qt::Key_Down);
    VERIFY_CONTAINS(browser.textOf("verdict"), "Its true label is “fast”");
    QVERIFY(largestDifference(shownAnswers(browser), predicted(readModel(run), file).at(1)) < 1e-4);

    const Path alone = writeScratchFile("alone.safetensors", readFile(run / "model.safetensors"));
    Cli refused({"export", alone.c_str(), "--format", "html", "--examples", "--out", page.c_str()});
    QCOMPARE(refused.status(), 2);
    VERIFY_CONTAINS(refused.errors, "needs a run folder");
    QCOMPARE(browser.problems(), QStringList());
  }
};

KILN_SUITE(SeriesPageTest);

}  // namespace kiln::test::series_page

#include "series_page_test.moc"
