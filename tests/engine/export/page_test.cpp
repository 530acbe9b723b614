#include <QTest>

#include "engine/base/text.h"
#include "engine/experiment/presets.h"
#include "engine/export/formats.h"
#include "engine/models/model_file.h"
#include "engine/models/supervised/predict.h"
#include "tests/support/browser.h"
#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/rules.h"
#include "tests/support/suite.h"

namespace kiln::test {

class PageTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void anAutomatonIsPaintedSteppedAndPlayed() {
    for (const Boundary boundary : {Boundary::Zero, Boundary::Periodic}) {
      logic_ca::Rule rule = randomRule(4, boundary, 64);
      rule.scene = {9, 5, "zero"};
      rule.scoredChannels = 3;
      const Path page = scratchFolder() / "<i>a page.html";
      replaceFile(page, exportModel(rule.toFile(), sharedDevice("cpu"), ModelFormat::Html, false, page).content);
      QVERIFY(std::filesystem::file_size(page) < 300'000);
      Browser browser(page);
      QCOMPARE(browser.evaluate("element('title').textContent").toString(), "<i>a page");
      browser.click("grid", {8.5 / 9, 1.5 / 5});
      for (int step = 0; step < 3; ++step) browser.click("step");

      Array start({DType::F32, {4, 1, 5, 9}});
      for (int channel = 0; channel < 4; ++channel) start.floats()[channel * 45 + 17] = 1;
      const Array state = rule.run(sharedDevice("cpu"), start, {3});
      QStringList expected;
      for (int at = 0; at < 4 * 45; ++at) expected << (at % 4 == 3 || state.at(at % 4 * 45 + at / 4) > 0 ? "255" : "0");
      QCOMPARE(browser.evaluate("element('grid').getContext('2d').getImageData(0, 0, 9, 5).data.join()").toString(),
               expected.join(','));

      browser.click("play");
      QVERIFY(browser.await("parseInt(element('count').textContent.slice(5)) > 5"));
      browser.click("play");
      QCOMPARE(browser.evaluate("element('play').textContent").toString(), "Play");
      QCOMPARE(browser.problems(), QStringList());
    }
  }

  void linossAnswersAsTheEngineDoes() {
    std::string column = "level\n";
    std::string line;
    for (int step = 0; step < 96; ++step) {
      const std::string value = std::to_string(std::sin(0.5 * step) + (step * step % 7) / 3.0);
      column += value + "\n";
      line += (step == 0 ? "" : ",") + value;
    }
    for (const bool forecast : {false, true}) {
      const Experiment experiment =
          loadExperiment(presetFile(forecast ? "forecast" : "linoss"), {"train.iterations=40"});
      Trainer trainer(makeTask(experiment, newDevice("cpu")), experiment.train);
      trainToEnd(trainer);
      TensorFile file = trainer.task().model();
      file.metadata["schema"] =
          QString::fromStdString(file.text("schema")).replace("middle", "</script><img src=x>").toStdString();
      const auto model = supervised::Model::fromFile(file, sharedDevice("cpu"));
      const Path signal = writeScratchFile("signal.csv", column);
      const std::string table = predictionTable(
          model, sharedDevice("cpu"), data::readSource(forecast ? signal : writeScratchFile("s.ts", "@data\n" + line)));
      const std::vector<std::string_view> cells = split(split(trimmed(table), '\n').back(), ',');

      const Path page = scratchFolder() / "page.html";
      replaceFile(page, exportModel(file, sharedDevice("cpu"), ModelFormat::Html, false, page).content);
      QVERIFY(std::filesystem::file_size(page) < 300'000);
      Browser browser(page);
      const QString shown = "Array.from(element('outputs').rows, (row) => row.cells[1].textContent).join()";
      const QString first = browser.evaluate(shown).toString();
      browser.click("frequency", {0.8, 0.5});
      const QString second = browser.evaluate(shown).toString();
      QVERIFY(second != first);
      browser.chooseFile("file", signal);
      QVERIFY(browser.await(QString("%1 !== '%2'").arg(shown, second)));
      const QStringList values = browser.evaluate(shown).toString().split(',');
      QCOMPARE(values.size(), model.schema().outputs());
      for (int i = 0; i < values.size(); ++i)
        QVERIFY(std::abs(values[i].toDouble() - parseReal(cells.at(i + (forecast ? 1 : 2))).value_or(9)) < 3e-4);
      browser.chooseFile("file", writeScratchFile("bad.csv", "a\n1\nx\n"));
      QVERIFY(browser.await("element('error').textContent.includes('row 3')"));
      QCOMPARE(browser.problems(), QStringList());
    }
  }
};

KILN_SUITE(PageTest);

}  // namespace kiln::test

#include "page_test.moc"
