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
namespace {

/// Types a name into the next file dialog. Like a native one, it will not say which filter was chosen.
void saveNextAs(const Path& file, const std::function<void()>& then = {}) {
  Driver::onNextDialog([=](QWidget* widget) {
    auto* dialog = qobject_cast<QFileDialog*>(widget);
    dialog->setNameFilters({});
    dialog->findChild<QLineEdit*>("fileNameEdit")->setText(file.c_str());
    static_cast<QDialog*>(dialog)->accept();
    if (then) then();
  });
}

bool hasEnded(const Driver& driver) {
  return driver.run().state() == ui::RunController::State::Ended && driver.run().snapshot().model;
}

}  // namespace

/// The window neither loses a result nor misnames one.
class ResultsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void exportNeedsNoFilter() {
    Driver driver;
    driver.drop(storedRuleFile("life"));
    AWAIT(driver.window.play().world());
    const Path folder = scratchFolder();
    saveNextAs(folder / "rule");
    driver.trigger("exportModel");
    AWAIT(isThere(folder / "rule.c"));
  }

  void aNameWithoutItsSuffixReplacesNothingUnasked() {
    const Path file = writeScratchFile("mine.toml", "# Precious\n");
    Driver driver;
    for (const auto choice : {QMessageBox::Cancel, QMessageBox::Yes}) {
      saveNextAs(file.parent_path() / "mine", [choice] { Driver::answer(choice); });
      driver.trigger("save");
      QCOMPARE(readFile(file) == "# Precious\n", choice == QMessageBox::Cancel);
    }
  }

  void aResultIsNotReplacedUnasked() {
    Driver driver;
    driver.drop(copyOfFixture("mended"));
    AWAIT(hasEnded(driver) && driver.reviewed());
    const Path shown = driver.run().folder();
    for (const char* action : {"train", "stepOnce"}) {
      Driver::answer(QMessageBox::Cancel);
      driver.trigger(action);
      QVERIFY(driver.run().folder() == shown && hasEnded(driver));
    }
    Driver::answer(QMessageBox::Yes);
    driver.trigger("train");
    QVERIFY(driver.run().folder() != shown);
  }

  void theChartAndTheVerdictShowMending() {
    Driver driver;
    driver.drop(copyOfFixture("mended"));
    AWAIT(hasEnded(driver) && driver.find<ui::Tile>("verdict")->headline() == "Solved by mending");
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
    AWAIT(hasEnded(driver) && choice->currentText() == "Best model, iteration 1");
    QCOMPARE(driver.find<ui::Tile>("verdict")->headline(), "Stopped");
    const auto playedAs = [&](const Path& file) {
      const auto subject = driver.window.play().subject().model;
      return subject->tensors.at("update.0.logits").bytes == TensorFile::read(file).tensors.at("update.0.logits").bytes;
    };
    const RunFolder run(driver.run().folder());
    AWAIT(playedAs(run.modelFile()));
    QVERIFY(!playedAs(run.checkpointFile()));
    const Path file = scratchFolder() / "best.blif";
    saveNextAs(file);
    driver.trigger("exportModel");
    AWAIT(driver.find<QLabel>("noticeText")->text().startsWith("Wrote the best model, iteration 1,"));

    QTest::keyClick(choice, Qt::Key_Down);
    AWAIT(playedAs(run.checkpointFile()));
    AWAIT(choice->currentText().startsWith("Latest model"));
  }

  void shrinkingALargeCircuitShowsProgressAndCanBeCancelled() {
    const Path file = scratchFolder() / "large.safetensors";
    randomRule(1000, Boundary::Zero, 1, 12).toFile().write(file);
    Driver driver;
    driver.drop(file);
    AWAIT(driver.window.play().world());
    driver.showTab(ui::MainWindow::CircuitTab);
    AWAIT(driver.find<QPushButton>("cancelShrinking")->isVisible());
    driver.click("cancelShrinking");
    AWAIT(driver.find<ui::Tile>("gateCounts")->detail().contains("cut short"));
  }
};

KILN_SUITE(ResultsTest);

}  // namespace kiln::test

#include "results_test.moc"
