#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>

#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/rules.h"
#include "tests/ui/driver.h"
#include "ui/plots/chart.h"
#include "ui/widgets/widgets.h"

namespace kiln::test {

/// The window neither loses a result nor misnames one.
class ResultsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void exportNeedsNoFilter() {
    Driver driver;
    driver.drop(storedRuleFile("life"));
    AWAIT(driver.window.play().world());
    const Path folder = scratchFolder();
    Driver::saveNextAs(folder / "rule");
    driver.trigger("exportModel");
    AWAIT(isThere(folder / "rule.c"));
  }

  void aNameWithoutItsSuffixReplacesNothingUnasked() {
    const Path file = writeScratchFile("mine.toml", "# Precious\n");
    Driver driver;
    for (const auto choice : {QMessageBox::Cancel, QMessageBox::Yes}) {
      Driver::saveNextAs(file.parent_path() / "mine", [choice] { Driver::answer(choice); });
      driver.trigger("save");
      QCOMPARE(readFile(file) == "# Precious\n", choice == QMessageBox::Cancel);
    }
  }

  void aResultIsNotReplacedUnasked() {
    Driver driver;
    driver.drop(copyOfFixture("mended"));
    AWAIT(driver.hasEnded() && driver.reviewed());
    const Path shown = driver.run().folder();
    for (const char* action : {"train", "stepOnce"}) {
      Driver::answer(QMessageBox::Cancel);
      driver.trigger(action);
      QVERIFY(driver.run().folder() == shown && driver.hasEnded());
    }
    Driver::answer(QMessageBox::Yes);
    driver.trigger("train");
    QVERIFY(driver.run().folder() != shown);
  }

  void theChartAndTheVerdictShowMending() {
    Driver driver;
    driver.drop(copyOfFixture("mended"));
    AWAIT(driver.hasEnded() && driver.find<ui::Tile>("verdict")->headline() == "Solved by mending");
    const double asTrained = driver.run().summary().mending.unmendedScore;
    AWAIT(driver.figure<ui::Chart>("loss") && driver.figure<ui::Chart>("loss")->data().series.size() == 3);
    const std::vector<ui::Series> series = driver.figure<ui::Chart>("loss")->data().series;
    QCOMPARE(series[1].name, "hard, as trained");
    QCOMPARE(series[2].y, (std::vector{asTrained, 0.0}));
    AWAIT(driver.find<QComboBox>("shownModel")->currentText().endsWith("mended"));
  }

  void aStoppedRunShowsPlaysAndExportsItsBestModel() {
    Driver driver;
    driver.drop(smallFile({"train.check_every=1000000", "train.iterations=99999999"}).toStdString());
    driver.trigger("train");
    AWAIT(driver.run().summary().iterations > 200);
    driver.trigger("stop");
    auto* choice = driver.find<QComboBox>("shownModel");
    AWAIT(driver.hasEnded() && choice->currentText() == "Best, 1");
    QCOMPARE(driver.find<ui::Tile>("verdict")->headline(), "Stopped");
    const auto playedAs = [&](const Path& file) {
      const auto subject = driver.run().snapshot().model;
      return subject->tensors.at("update.0.logits").bytes == TensorFile::read(file).tensors.at("update.0.logits").bytes;
    };
    const RunFolder run(driver.run().folder());
    AWAIT(playedAs(run.modelFile()));
    QVERIFY(!playedAs(run.checkpointFile()));
    const Path file = scratchFolder() / "best.blif";
    Driver::saveNextAs(file);
    driver.trigger("exportModel");
    AWAIT(driver.find<QLabel>("noticeText")->text().startsWith("Wrote the best model, iteration 1,"));

    QTest::keyClick(choice, Qt::Key_Down);
    AWAIT(playedAs(run.checkpointFile()));
    AWAIT(choice->currentText().startsWith("Latest"));

    QTest::keyClick(choice, Qt::Key_End);
    AWAIT(playedAs(run.path() / "kept-10.safetensors") && choice->currentText() == "Checkpoint, 10");
    AWAIT(driver.find<ui::FigureView>("grids")->figure()->title() == "Kept model, iteration 10");
    driver.showTab(ui::PlayTab);
    AWAIT(driver.find<ui::FigureView>("world")->figure() &&
          driver.find<ui::FigureView>("world")->figure()->title().endsWith("kept model, iteration 10"));
  }

  void oneButtonTrainsPausesAndResumes() {
    Driver driver;
    const auto* button = driver.find<QPushButton>("runButton");
    const auto* changes = driver.find<QLabel>("changes");
    driver.drop(smallFile({"train.iterations=99999999", "train.stop_when_solved=false"}).toStdString());
    for (const char* next : {"Pause", "Resume", "Pause"}) {
      driver.click("runButton");
      AWAIT(button->text() == next && button->isEnabled());
    }
    driver.trigger("stop");
    AWAIT(driver.hasEnded() && button->text() == "Resume" && !changes->isVisible());
    driver.type("task.width", "9");
    QVERIFY(button->text() == "Train" && changes->isVisible());
    VERIFY_CONTAINS(changes->toolTip(), "width 6 → 9");
  }

  void aVerdictsButtonDoesWhatItAdvises() {
    Driver driver;
    driver.drop(smallFile({"train.rate=1000", "train.weight_decay=1"}).toStdString());
    driver.trigger("train");
    AWAIT(driver.find<ui::Tile>("verdict")->headline() == "Diverged" &&
          driver.run().state() == ui::RunController::State::Ended);
    driver.click("verdict.remedy0");
    AWAIT(driver.run().experiment().train.rate == 330 && !driver.run().events().empty());
  }

  void shrinkingALargeCircuitShowsProgressAndCanBeCancelled() {
    const Path file = scratchFolder() / "large.safetensors";
    randomRule(1000, Boundary::Zero, 1, 12).toFile().write(file);
    Driver driver;
    driver.drop(file);
    AWAIT(driver.window.play().world());
    driver.showTab(ui::CircuitTab);
    AWAIT(driver.find<QPushButton>("cancelShrinking")->isVisible());
    driver.click("cancelShrinking");
    AWAIT(driver.find<ui::Tile>("gateCounts")->detail().contains("cut short"));
  }
};

KILN_SUITE(ResultsTest);

}  // namespace kiln::test

#include "results_test.moc"
