#include <QComboBox>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QTabBar>
#include <QTest>

#include <cmath>

#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/suite.h"
#include "tests/ui/driver.h"
#include "ui/plots/chart.h"
#include "ui/plots/export.h"
#include "ui/workspaces/compare_workspace.h"
#include "ui/workspaces/text_table.h"

namespace kiln::test {

using namespace ui;
using State = RunController::State;

class ManyRunsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aSweepIsBuiltRunAndExported() {
    Driver driver;
    QVERIFY(driver.window.open(
        writeScratchFile("e.toml", toToml(overridden(smallCheckerboard(), {"train.iterations=30"}, ""), ".")).c_str()));
    AWAIT(driver.reviewed());
    driver.showTab(MainWindow::CompareTab);
    driver.type("sweepSeeds", "1..3");
    auto* key = driver.find<QComboBox>("sweepKey1");
    key->setCurrentIndex(key->findData("train.rate") - 1);
    QTest::keyClick(key, Qt::Key_Down);
    driver.type("sweepValues1", "0.1, fast");
    AWAIT(driver.find<QLabel>("sweepOutcome")->text().contains("must be a number"));
    driver.type("sweepValues1", "0.1, 0.3");
    AWAIT(driver.find<QPushButton>("sweepAdd")->isEnabled());
    driver.click("sweepAdd");
    const CompareWorkspace& compare = *driver.window.findChild<CompareWorkspace*>();
    const auto ended = [](const auto& run) { return run->summary.status == RunStatus::Finished; };
    AWAIT(std::ranges::count_if(compare.comparison().runs, ended) == 6 && compare.comparison().runs.size() == 6);
    AWAIT(driver.find<QListWidget>("sweepQueue")->item(0)->text().endsWith("all 6 runs done"));
    QCOMPARE(compare.comparison().differingKeys, (std::vector<std::string>{"train.rate", "train.seed"}));

    std::vector<double> last;
    for (int run = 3; run < 6; ++run) last.push_back(compare.comparison().runs[run]->curves.at("loss").values.back());
    std::ranges::sort(last);
    const Series& band = driver.figure<Chart>("curves")->data().series.at(1);
    QCOMPARE(band.y.back(), last[1]);
    QCOMPARE(band.high.back(), (last[1] + last[2]) / 2);
    QVERIFY(driver.exportFigure("curves", static_cast<int>(ExportFormat::Csv), scratchFolder() / "c.csv")
                .startsWith("iteration,rate 0.1,rate 0.1 low,rate 0.1 high,rate 0.3,"));

    auto* table = driver.find<TextTable>("runsTable");
    table->sortByColumn(table->model()->columnCount() - 1, Qt::DescendingOrder);
    VERIFY_CONTAINS(QString::fromStdString(table->csv()).section('\n', 1, 1), "seed-3,finished,30,");
    VERIFY_CONTAINS(driver.find<TextTable>("groupsTable")->csv().c_str(), "\nrate 0.3,3,0,0,");
    table->selectRow(0);
    QCOMPARE(driver.figure<Chart>("curves")->data().series.size(), 1);
    driver.click("openCompared");
    AWAIT(driver.run().state() == State::Ended && driver.run().experiment().train.seed == 3);

    driver.type("train.iterations", "40");
    driver.type("train.batch", "3");
    const Path source = driver.run().folder();
    driver.trigger("fork");
    AWAIT(driver.run().state() == State::Ended && driver.run().metrics().size() == 40);
    QVERIFY(driver.run().folder() != source);
    QCOMPARE(RunFolder(source).readSummary().iterations, 30);
  }

  void aDroppedSweepFillsAndIsFinished() {
    const Sweep sweep = Sweep::plan(
        scratchFolder(), variantsOf(overridden(smallCheckerboard(), {"train.iterations=5"}, ""), {}), {1, 2, 3});
    Driver driver;
    driver.drop(sweep.folder());
    const CompareWorkspace& compare = *driver.window.findChild<CompareWorkspace*>();
    trainToEnd(
        *startRun(sweep.experimentOf(sweep.entries()[1]), newDevice("cpu"), sweep.runOf(sweep.entries()[1]).path()));
    AWAIT(compare.comparison().runs.size() == 1 &&
          driver.find<QPushButton>("finishSweep")->text() == "Finish the missing 2");
    driver.click("finishSweep");
    AWAIT(compare.comparison().runs.size() == 3 && sweep.missing().empty());
  }

  void aCrashLosesNeitherTheRunNorTheEdits() {
    const Path kept = scratchFolder();
    const Path recovery = userDataFolder() / "recovery";
    Path run;
    int reached = 0;
    {
      Driver driver;
      driver.click("train.forecast");
      AWAIT(driver.run().state() == State::Training);
      driver.type("train.iterations", "99999999");
      driver.type("name", "Unsaved idea");
      const auto saved = [&](const auto& entry) {
        return std::filesystem::exists(entry.path() / "experiment.toml") &&
               readFile(entry.path() / "experiment.toml").find("Unsaved idea") != std::string::npos;
      };
      AWAIT(std::filesystem::exists(recovery) && std::any_of(std::filesystem::directory_iterator(recovery), {}, saved));
      QVERIFY(!Recovery::find());  // It belongs to a window that is still open.
      std::filesystem::copy(recovery, kept, std::filesystem::copy_options::recursive);
      run = driver.run().folder();
    }
    QVERIFY(!Recovery::find());
    std::filesystem::copy(kept, recovery, std::filesystem::copy_options::recursive);
    reached = RunFolder(run).readSummary().iterations;

    Driver driver;
    VERIFY_CONTAINS(driver.find<QLabel>("recoveryText")->text(), "was interrupted");
    driver.click("recoverRun");
    AWAIT(driver.run().folder() == run && driver.run().summary().iterations > reached);
    driver.click("recoverChanges");
    QCOMPARE(driver.experiment().name, "Unsaved idea");
    QVERIFY(driver.window.isWindowModified() && !Recovery::find());
  }
};

KILN_SUITE(ManyRunsTest);

}  // namespace kiln::test

#include "many_runs_test.moc"
