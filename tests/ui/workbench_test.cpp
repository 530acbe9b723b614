#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QProcess>
#include <QSlider>
#include <QTableWidget>
#include <QXmlStreamReader>

#include "engine/base/system.h"
#include "engine/experiment/presets.h"
#include "engine/io/npy.h"
#include "tests/support/devices.h"
#include "tests/support/example_rules.h"
#include "tests/support/experiments.h"
#include "tests/support/suite.h"
#include "tests/ui/driver.h"
#include "ui/gates/gate_figure.h"
#include "ui/gates/gate_picker.h"
#include "ui/gates/model_editor.h"
#include "ui/plots/chart.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"
#include "ui/workspaces/design/target_editor.h"

namespace kiln::test {
namespace {

using namespace ui;
using State = RunController::State;

QPoint centreOfCell(const TargetEditor& editor, int x, int y) {
  const QRectF place = editor.grids()->placeOf(editor.body(), editor.targetPanel());
  const double side = place.width() / static_cast<double>(editor.grids()->panels().back().cells.shape()[2]);
  return (place.topLeft() + side * QPointF(x + 0.5, y + 0.5)).toPoint();
}

QString outputOf(const QString& program, const QStringList& arguments) {
  QProcess process;
  process.start(program, arguments);
  process.waitForFinished();
  return process.readAllStandardOutput();
}

Path fileOf(const Experiment& experiment) { return writeScratchFile("small.toml", toToml(experiment, ".")); }

}  // namespace

class WorkbenchTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void fromANewExperimentToFiguresAndBack() {
    const Path folder = scratchFolder();
    auto driver = std::make_unique<Driver>();
    design(*driver, folder / "mine.toml");
    if (!QTest::currentTestFailed()) trainAndSteer(*driver);
    if (!QTest::currentTestFailed()) exportTheLoss(*driver, folder);
    if (!QTest::currentTestFailed()) inspectAGate(*driver, folder);
    if (QTest::currentTestFailed()) return;

    driver->trigger("pause");
    AWAIT(driver->run().state() == State::Training);
    const RunFolder run(driver->run().folder());
    const std::vector<double> seen = driver->run().metrics().column("loss");
    Driver::answer(QMessageBox::Cancel);
    QVERIFY(!driver->window.close());
    Driver::answer(QMessageBox::Save);
    QVERIFY(driver->window.close());
    driver.reset();
    QCOMPARE(run.readSummary().status, RunStatus::Interrupted);
    QCOMPARE(loadExperiment(folder / "mine.toml").train.rate, 0.02);

    Driver again;
    AWAIT(again.find<QAbstractButton>("recentRun0")->accessibleDescription().startsWith("stopped, "));
    again.click("recentRun0");
    AWAIT(again.run().state() == State::Ended && again.figure<GridFigure>("grids") &&
          std::ssize(again.run().metrics().column("loss")) == run.readSummary().iterations);
    QVERIFY(again.experiment() == loadExperiment(folder / "mine.toml"));
    AWAIT(again.figure<Chart>("loss") && again.figure<Chart>("loss")->data().marks.size() == 1);
    QCOMPARE(static_cast<float>(again.figure<Chart>("loss")->data().series[0].y[seen.size() - 1]),
             static_cast<float>(seen.back()));
    const int stopped = run.readSummary().iterations;
    again.trigger("pause");
    AWAIT(again.run().summary().iterations > stopped);
    QCOMPARE(again.run().metrics().size(), again.run().summary().iterations);
  }

  void aSmallCheckerboardTrainsToNoWrongCell() {
    Driver driver;
    driver.drop(fileOf(smallCheckerboard()));
    driver.trigger("train");
    AWAIT(driver.run().state() == State::Ended &&
          driver.run().snapshot().name.iteration == driver.run().summary().iterations);
    QCOMPARE(driver.find<QFrame>("verdict")->accessibleName(), "Solved");
    QCOMPARE(driver.figure<Chart>("loss")->data().series[1].y.back(), 0.0);
    QTest::keyClick(driver.find<QSlider>("step"), Qt::Key_Home);
    QTest::keyClick(driver.find<QSlider>("step"), Qt::Key_End);
    const auto panels = driver.figure<GridFigure>("grids")->panels();
    QVERIFY(panels[1].cells == panels[0].cells && panels[0].cells.at(1) == 1);
    QCOMPARE(panels[2].note, "0 cells wrong");
    QTest::keyClick(driver.find<QSlider>("step"), Qt::Key_Home);
    QVERIFY(driver.figure<GridFigure>("grids")->panels()[2].note != "0 cells wrong");
    driver.click("loop");
    AWAIT(driver.find<QSlider>("step")->value() > 2);

    Trainer unwatched(makeTask(smallCheckerboard(), newDevice("cpu")), smallCheckerboard().train);
    QVERIFY(trainToEnd(unwatched).column("loss") == driver.run().metrics().column("loss"));
  }

  void oneClickOnAPresetMovesTheChart() {
    Driver driver;
    driver.click("train.checkerboard");
    AWAIT(driver.figure<Chart>("loss") && driver.figure<GateMap>("gates"));
    QVERIFY(driver.run().experiment() == loadExperiment(presetFile("checkerboard")));
    driver.trigger("stop");
    AWAIT(driver.run().state() == State::Ended);
    VERIFY_CONTAINS(driver.find<QLabel>("status")->text(), "stopped after");

    const int stopped = driver.run().summary().iterations;
    driver.trigger("stepOnce");
    AWAIT(driver.run().state() == State::Paused && driver.run().summary().iterations == stopped + 1);
    driver.trigger("stepOnce");
    AWAIT(driver.run().summary().iterations == stopped + 2);
  }

  void problemsAppearInPlace() {
    Driver driver;
    driver.drop(writeScratchFile("bad.toml", "[task]\nstepz = 1\n"));
    VERIFY_CONTAINS(driver.find<QLabel>("noticeText")->text(), "bad.toml:2: task.stepz: unknown key");
    driver.click("edit.growth");
    driver.type("task.steps", "4");
    AWAIT(driver.reviewed());
    VERIFY_CONTAINS(driver.find<QLabel>("task.steps.note")->text(), "The seed cannot reach");
    driver.type("task.threshold", "lots");
    VERIFY_CONTAINS(driver.find<QLabel>("task.threshold.note")->text(), "Must be a number from 0 to 1");
    QCOMPARE(driver.find<QLineEdit>("task.threshold")->text(), "0.5");

    driver.type("model.channels", "12");
    AWAIT(driver.reviewed());
    VERIFY_CONTAINS(driver.find<QLabel>("model.update.note")->text(), "too few");
    driver.trigger("train");
    QCOMPARE(driver.run().state(), State::None);
    VERIFY_CONTAINS(driver.find<QLabel>("noticeText")->text(), "cannot be trained yet");
    driver.click("repairLayers");
    QVERIFY(!driver.find<QLabel>("noticeText")->isVisible());
    QVERIFY(check(driver.experiment()).empty());
  }

  void picturesAndRulesAreSetVisually() {
    Driver driver;
    driver.drop(dataFolder() / "resources/targets/turtle_20.png");
    AWAIT(driver.reviewed());
    const auto shownOnes = [&] {
      return std::ranges::count(driver.figure<GridFigure>("target")->panels()[1].cells.floats(), 1.F);
    };
    const auto ones = shownOnes();
    QVERIFY(ones > 100 && ones < 200);
    driver.unfoldSettings();
    QTest::keyClick(driver.find<QWidget>("task.invert"), Qt::Key_Space);
    AWAIT(driver.reviewed());
    QCOMPARE(shownOnes(), 400 - ones);

    Driver::answer(QMessageBox::Discard);
    QVERIFY(driver.window.open(presetFile("life").c_str()));
    AWAIT(driver.reviewed());
    driver.click("rule6");
    QCOMPARE(driver.find<QWidget>("task.rule")->property("plainText"), "B36/S23");
    QCOMPARE(settingOf(driver.experiment(), "task.rule"), "B36/S23");
  }

  void droppedExamplesAreLearned() {
    const ExampleRule rule = exampleRule("two");
    const Array starts = rule.randomGrids(20, 12);
    const Path targets = writeScratchArray("Targets.npy", rule.step(starts));
    writeNpy(targets.parent_path() / "starts.npy", StoredTensor::of(starts));
    Driver driver;
    driver.drop(targets);
    AWAIT(settingOf(driver.experiment(), "task.targets") == targets && driver.reviewed());
    QCOMPARE(settingOf(driver.experiment(), "model.channels"), "2");
    QCOMPARE(settingOf(driver.experiment(), "task.boundary"), "periodic");
    driver.trigger("train");
    AWAIT(driver.run().summary().solved && driver.figure<GridFigure>("grids"));
    QStringList names;
    for (const GridFigure::Panel& panel : driver.figure<GridFigure>("grids")->panels()) names << panel.name;
    QCOMPARE(names, (QStringList{"Start", "Target", "Now", "Difference"}));
    AWAIT(driver.figure<GridFigure>("grids")->panels().back().note == "0 cells wrong");

    // What the user sets no longer follows the examples.
    driver.showTab(DesignTab);
    driver.type("model.channels", "3");
    AWAIT(driver.reviewed());
    QCOMPARE(logicModelOf(driver.experiment()).channels, 3);
    QCOMPARE(logicModelOf(driver.experiment()).update.back(), 3);
  }

  void devicesAreTimedAndCompared() {
    Driver driver;
    driver.drop(fileOf(smallCheckerboard()));
    auto* choice = driver.find<QComboBox>("device");
    AWAIT(choice->count() > 3);
    QTest::keyClick(choice, Qt::Key_End);
    auto* table = driver.find<QTableWidget>("deviceTable");
    AWAIT(table->rowCount() >= deviceNames().size());
    driver.click("compareDevices");
    AWAIT(table->item(0, 3));
    VERIFY_CONTAINS(table->item(0, 2)->text(), "GB");
    VERIFY_CONTAINS(table->item(0, 3)->text(), "ms");
    for (int line = 1; line < table->rowCount(); ++line) {
      bool isNumber = false;
      QVERIFY(table->item(line, 6)->text().toDouble(&isNumber) < 1e-3 && isNumber);
    }
    // The choice of device reaches the run.
    for (int device = 0; device < table->rowCount(); ++device) QTest::keyClick(choice, Qt::Key_Down);
    driver.trigger("stepOnce");
    AWAIT(driver.run().state() == State::Paused);
    QCOMPARE(driver.run().task().device.id, choice->currentData().toString().toStdString());
  }

  void aRunThatTheCliIsWritingOpens() {
    const RunFolder run(scratchFolder());
    QProcess cli;
    cli.start(QCoreApplication::applicationDirPath() + "/kiln-cli",
              {"train", fileOf(smallCheckerboard()).c_str(), "--out", run.path().c_str(), "--device", "cpu",
               "--threads", "1", "--set", "train.iterations=99999999", "--set", "train.stop_when_solved=false"});
    AWAIT(std::filesystem::exists(run.summaryFile()));
    Driver driver;
    driver.drop(run.path());
    AWAIT(driver.run().state() == State::Following && driver.figure<Chart>("loss") && driver.figure<GateMap>("gates"));
    const size_t shown = driver.run().metrics().size();
    AWAIT(driver.figure<Chart>("loss")->data().series[0].y.size() > shown);
    cli.kill();
    QVERIFY(cli.waitForFinished());
    AWAIT(driver.run().summary().status == RunStatus::Interrupted);
    QCOMPARE(driver.find<QAction>("pause")->text(), "Resume");
  }

  void paintingHasASizeAFillAndText() {
    Driver driver;
    driver.click("newExperiment");
    AWAIT(driver.reviewed());
    auto* target = driver.find<TargetEditor>("target");
    const auto cellsOf = [&](char ink) {
      return std::ranges::count(settingOf(driver.experiment(), "task.pixels"), ink);
    };
    driver.type("brushSize", "3");
    drag(target, centreOfCell(*target, 0, 20), centreOfCell(*target, 23, 20));
    QCOMPARE(cellsOf('#'), 3 * 24);
    driver.click("paintTool.1");
    driver.click("ink4");
    QTest::mouseClick(target, Qt::LeftButton, {}, centreOfCell(*target, 5, 23));
    QCOMPARE(cellsOf('B'), 2 * 24);
    driver.click("paintTool.2");
    driver.click("ink1");
    QTest::mouseClick(target, Qt::LeftButton, {}, centreOfCell(*target, 12, 9));
    QVERIFY(cellsOf('R') > 30 && cellsOf('#') == 3 * 24);
    driver.trigger("train");
    AWAIT(driver.run().summary().solved);
  }

  void fewSettingsShowAndTheRestAreFound() {
    Driver driver;
    driver.showTab(DesignTab);
    const auto shown = [&] {
      QStringList labels;
      for (const QLabel* label : driver.window.findChildren<QLabel*>(QRegularExpression("\\.label$"))) {
        if (label->isVisible()) labels << label->text().simplified();
      }
      return labels;
    };
    QVERIFY(driver.experiment().name == loadExperiment(presetFile("logic_picture")).name);
    QCOMPARE(shown(), (QStringList{"Picture", "Behaviour", "Width", "Height", "Iterations ↻"}));
    driver.type("searchSettings", "weight dec");
    QCOMPARE(shown(), QStringList{"Weight decay ↻"});
    driver.type("train.weight_decay", "0.5");
    QCOMPARE(shown(), QStringList{"Weight decay ↻ •"});
    QCOMPARE(driver.find<QComboBox>("model.kind")->currentText(), "Logic picture");
  }

 private:
  static void design(Driver& driver, const Path& file) {
    driver.drop(writeScratchFile(
        "empty.toml",
        "[task]\nkind = 'picture'\nstart = 'seed'\nsteps = 10\n[model]\nchannels = 64\nkernels = 4\n"
        "update = [512, 512, 512, 512, 256, 128, 64]\n[train]\nbatch = 1\nrescue = false\nmend_below = 0\n"));
    driver.type("name", "Tee <&> co");
    driver.type("task.width", "7");
    driver.type("task.height", "5");
    AWAIT(driver.reviewed());
    VERIFY_CONTAINS(driver.find<QLabel>("task.target.note")->text(), "all black");

    auto* target = driver.find<TargetEditor>("target");
    drag(target, centreOfCell(*target, 1, 1), centreOfCell(*target, 5, 1));
    drag(target, centreOfCell(*target, 3, 2), centreOfCell(*target, 3, 4));
    QTest::keyClick(target, Qt::Key_Space);  // Erases the last cell again.
    const std::string tee = ".......\n.#####.\n...#...\n...#...\n.......\n";
    QCOMPARE(settingOf(driver.experiment(), "task.pixels"), tee);
    drag(target, centreOfCell(*target, 0, 4), centreOfCell(*target, 6, 4));
    driver.trigger("undo");
    QCOMPARE(settingOf(driver.experiment(), "task.pixels"), tee);

    auto* model = driver.find<ModelEditor>("model");
    const auto layers = [&] { return logicModelOf(driver.experiment()).update; };
    const auto centreOfLayer = [&](int layer) {
      return model->diagram().columnOf(model->body(), layer).center().toPoint();
    };
    const std::vector<int> original = layers();
    QTest::mouseClick(model, Qt::LeftButton, {}, centreOfLayer(4));
    driver.type("layerWidth", "384");
    QCOMPARE(layers()[1], 384);
    drag(model, centreOfLayer(4), centreOfLayer(6));
    QCOMPARE(layers()[3], 384);
    drag(model, centreOfLayer(6), centreOfLayer(6) + QPoint(0, 50));
    QCOMPARE(layers()[3], 192);
    driver.click("addLayer");
    QCOMPARE(layers().size(), original.size() + 1);
    for (int i = 0; i < 4; ++i) driver.trigger("undo");
    QCOMPARE(layers(), original);
    driver.trigger("redo");
    QCOMPARE(layers()[1], 384);
    AWAIT(driver.find<QFrame>("time")->accessibleName().startsWith("At most"));
    QCOMPARE(driver.find<QFrame>("size")->accessibleName(),
             shortNumber(static_cast<double>(logicModelOf(driver.experiment()).gateCount())) + " gates");

    driver.showTab(TrainTab);
    driver.type("train.iterations", "10000000");
    QTest::keyClick(driver.find<QWidget>("train.stop_when_solved"), Qt::Key_Space);
    QVERIFY(driver.window.isWindowModified());
    Driver::saveNextAs(file);
    driver.trigger("saveAs");
    QVERIFY(!driver.window.isWindowModified());
    QVERIFY(loadExperiment(file) == driver.experiment());
  }

  static void trainAndSteer(Driver& driver) {
    driver.trigger("train");
    AWAIT(driver.run().summary().iterations > 30);
    driver.trigger("pause");
    AWAIT(driver.run().state() == State::Paused);
    const int paused = driver.run().summary().iterations;
    driver.type("train.rate", "0.02");
    QTest::qWait(100);
    QCOMPARE(driver.run().summary().iterations, paused);
    driver.trigger("pause");
    AWAIT(driver.run().summary().iterations > paused + 30);
    QCOMPARE(driver.run().metrics().column("rate")[paused - 1], 0.1);
    QCOMPARE(driver.run().metrics().column("rate")[paused], 0.02);
    driver.trigger("pause");
    AWAIT(driver.run().state() == State::Paused);
    const ChartData& chart = driver.figure<Chart>("loss")->data();
    QVERIFY(chart.series[0].y == driver.run().metrics().column("loss"));
    QCOMPARE(chart.marks.at(0).at, paused);
    QCOMPARE(chart.level->at, 35.0 / 4);
  }

  static void exportTheLoss(Driver& driver, const Path& folder) {
    const QImage png = QImage::fromData(driver.exportFigure("loss", 0, folder / "loss.png"));
    QCOMPARE(png.width(), 1004);  // 8.5 cm at 300 DPI.
    QCOMPARE(png.dotsPerMeterX(), 11811);
    QCOMPARE(png.pixelColor(2, 2), QColor(Qt::white));
    const std::span pixels(reinterpret_cast<const QRgb*>(png.constBits()), png.sizeInBytes() / 4);
    for (const Hue hue : {Hue::Blue, Hue::Orange})
      QVERIFY(std::ranges::count(pixels, colourOf(hue, Colours::paper()).rgb()) > 300);

    const QStringList words{"iteration", "squared error", "soft", "hard", "rate 0.1 → 0.02"};
    QXmlStreamReader svg(driver.exportFigure("loss", 1, folder / "loss.svg"));
    QStringList texts;
    while (!svg.atEnd()) {
      if (svg.readNext() == QXmlStreamReader::StartElement) QVERIFY(svg.name() != u"image");
      if (svg.isStartElement() && svg.name() == u"text") texts << svg.readElementText();
    }
    QVERIFY(!svg.hasError());
    for (const QString& word : words) QVERIFY2(texts.contains(word), qPrintable(word));

    QVERIFY(driver.exportFigure("loss", 2, folder / "loss.pdf").startsWith("%PDF"));
    for (const QString& word : words)
      VERIFY_CONTAINS(outputOf("pdftotext", {"-raw", (folder / "loss.pdf").c_str(), "-"}).simplified(), word);
    QCOMPARE(outputOf("pdfimages", {"-list", (folder / "loss.pdf").c_str()}).count('\n'), 2);  // Only the headings.

    const QList<QByteArray> csv = driver.exportFigure("loss", 3, folder / "loss.csv").trimmed().split('\n');
    QCOMPARE(csv[0], "iteration,soft,hard");
    QCOMPARE(csv.size(), driver.run().summary().iterations + 1);
    QCOMPARE(csv[25].split(',')[1].toFloat(), static_cast<float>(driver.run().metrics().column("loss")[24]));
    QCOMPARE(csv[25].split(',')[2].toDouble(), driver.run().metrics().column("hard_loss")[24]);
  }

  static void inspectAGate(Driver& driver, const Path& folder) {
    driver.showTab(InspectTab);
    driver.find<QTabBar>("inspectTabs")->setCurrentIndex(1);
    AWAIT(driver.figure<Chart>("byLayer"));
    VERIFY_CONTAINS(driver.find<QFrame>("cancellation")->accessibleName(), "% of gradient cancels");
    driver.find<QTabBar>("inspectTabs")->setCurrentIndex(0);
    auto* picker = driver.find<GatePicker>("gateMap");
    AWAIT(picker->selected() ==
          driver.run().snapshot().find<GateProbe>()->mostChanged(driver.run().gateHistory().front().gates.get()));
    const auto rule = logic_ca::Rule::fromFile(TensorFile::read(RunFolder(driver.run().folder()).checkpointFile()));
    const int gate = rule.wiring->update.back().firstGate;
    QTest::mouseClick(picker, Qt::LeftButton, {}, picker->map()->placeOf(picker->body(), gate + 1).center().toPoint());
    QTest::keyClick(picker, Qt::Key_Left);
    QCOMPARE(picker->selected(), gate);
    QVERIFY(driver.figure<GateFigure>("gate")->title().startsWith("U7, gate 0: "));
    const QList<QByteArray> csv = driver.exportFigure("gate", 3, folder / "gate.csv").split('\n');
    for (int operation = 0; operation < 16; ++operation)
      QCOMPARE(csv.at(1 + operation).split(',')[2].toFloat(), rule.logits.floats()[16 * gate + operation]);
    QVERIFY(driver.figure<Chart>("gateHistory")->data().series[0].y.size() >= 2);
  }
};

KILN_SUITE(WorkbenchTest);

}  // namespace kiln::test

#include "workbench_test.moc"
