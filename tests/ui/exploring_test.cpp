#include <QBuffer>
#include <QClipboard>
#include <QComboBox>
#include <QImageReader>
#include <QLabel>

#include <cmath>

#include "engine/experiment/presets.h"
#include "engine/io/pattern.h"
#include "tests/support/experiments.h"
#include "tests/support/rules.h"
#include "tests/support/suite.h"
#include "tests/ui/driver.h"
#include "ui/figures/grid_figure.h"
#include "ui/figures/world_figure.h"
#include "ui/plots/chart.h"
#include "ui/plots/heat_map.h"
#include "ui/widgets/widgets.h"

namespace kiln::test {

using namespace ui;

static std::span<const float> alphasOf(const automata::World& world) {
  return world.state.values().floats().subspan(3 * world.state.cells(), world.state.cells());
}

class ExploringTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aPastedGliderFliesAndStepsBack() {
    Driver driver;
    driver.playPaused(storedRuleFile("life"));
    const auto& world = driver.window.play().world();
    const auto alive = [&] { return world->state.bits().differences(BitPlanes(1, world->state.bits().cells())); };
    driver.click("playStart2");
    QGuiApplication::clipboard()->setText("x = 3, y = 3\nbo$2bo$3o!");
    driver.click("playPaste");
    AWAIT(alive() == 5);
    const BitPlanes pasted = world->state.bits();
    for (int i = 0; i < 4; ++i) driver.click("playStep");
    AWAIT(world->step == 4);
    for (int cell = 0; cell < 4000; ++cell) QCOMPARE(world->state.bits().get(0, cell + 65), pasted.get(0, cell));
    for (int i = 0; i < 4; ++i) driver.click("playBack");
    AWAIT(world->step == 0);
    QVERIFY(world->state.bits() == pasted);

    auto* view = driver.find<FigureView>("world");
    const QPoint spot = view->body().center().toPoint() + QPoint(100, 100);
    const QPointF cell = driver.figure<WorldFigure>("world")->cellAt(view->body(), spot).value();
    QTest::mouseClick(view, Qt::LeftButton, {}, spot);
    AWAIT(alive() == 6);
    QVERIFY(world->state.bits().get(0, static_cast<int>(cell.y()) * 64 + static_cast<int>(cell.x())));
    driver.click("tool.2");
    QTest::mouseClick(view, Qt::LeftButton, {}, spot);
    AWAIT(alive() == 5 && world->dead != BitPlanes(1, 64 * 64));

    driver.trigger("undo");
    AWAIT(alive() == 6 && world->dead == BitPlanes(1, 64 * 64));

    driver.click("playStart2");
    hover(view, spot);
    driver.trigger("paste");
    AWAIT(alive() == 5 &&
          world->state.bits().get(0, (static_cast<int>(cell.y()) + 1) * 64 + static_cast<int>(cell.x())));

    driver.drop(writeScratchFile("wide.rle", "x = 100, y = 1\n3o!"));
    AWAIT(world->setup.grid.width == 100 && alive() == 3);
    driver.click("playRun");
    AWAIT(world->step > 3);
    QCOMPARE(alive(), 3);
  }

  void aRunIsPlayedTriedAndAnalysed() {
    Driver driver;
    driver.drop(writeScratchFile("small.toml", toToml(smallCheckerboard(), ".")));
    driver.trigger("train");
    AWAIT(driver.hasEnded());
    driver.showTab(PlayTab);
    const auto& world = driver.window.play().world();
    AWAIT(world);
    driver.click("trial1");
    AWAIT(driver.figure<Chart>("trialCurve"));
    QCOMPARE(driver.figure<Chart>("trialCurve")->data().series[0].y.at(8), 0.0);
    QCOMPARE(world->step, 80);
    VERIFY_CONTAINS(driver.find<Tile>("trialVerdict")->headline(), "10× longer: it ");
    driver.click("trialFilm");
    const Path film = scratchFolder() / "film.gif";
    driver.type("file", film.c_str());
    AWAIT(isThere(film));
    QByteArray gif = QByteArray::fromStdString(readFile(film));
    QBuffer buffer(&gif);
    QImageReader reader(&buffer);
    QImage frame;
    for (int step = 0; step <= 8; ++step) frame = reader.read();
    QCOMPARE(frame.size(), QSize(384, 384));
    QVERIFY(frame.pixelColor(63, 0) == Qt::black && frame.pixelColor(64, 0) == Qt::white);

    QTest::keyClick(driver.find<QComboBox>("shownModel"), Qt::Key_Down);
    AWAIT(!driver.find<Tile>("trialVerdict")->isVisible());
    QTest::keyClick(driver.find<QComboBox>("shownModel"), Qt::Key_Up);

    driver.showTab(SpectrumTab);
    AWAIT(driver.figure<Chart>("profile") &&
          driver.figure<Chart>("profile")->data().series[0].y == driver.figure<Chart>("profile")->data().series[1].y);
    QCOMPARE(driver.figure<HeatMap>("spectrum")->data().peaks, (std::vector<QPointF>{{-3, -3}}));
  }

  void aNeuralPictureIsTrainedAndPlanted() {
    Driver driver;
    const Experiment brief = loadExperiment(presetFile("neural_picture"), {"train.iterations=3", "task.steps=8"});
    driver.drop(writeScratchFile("fish.toml", toToml(brief, scratchFolder())));
    driver.trigger("train");
    AWAIT(driver.run().state() == RunController::State::Ended && driver.figure<GridFigure>("grids"));
    QVERIFY(driver.figure<GridFigure>("grids")->panels().back().note.endsWith("cells wrong"));
    AWAIT(driver.figure<Chart>("loss") && driver.figure<Chart>("loss")->data().series.back().name == "healed");
    QVERIFY(!driver.find<FigureView>("gates")->isVisible());

    QVERIFY(!driver.find<QTabBar>("workspaces")->isTabEnabled(CircuitTab));
    driver.showTab(InspectTab);
    AWAIT(driver.figure<GridFigure>("firstSheet"));
    QCOMPARE(driver.figure<GridFigure>("firstSheet")->panels().size(), 12);

    driver.playPaused(galleryFile("toadstool"));
    driver.click("tool.3");
    const auto& world = driver.window.play().world();
    AWAIT(world && world->rule->steps > 8);
    const auto opaque = [&] {
      return std::ranges::count_if(alphasOf(*world), [](float alpha) { return alpha > 0.5; });
    };
    QCOMPARE(opaque(), 1);
    auto* view = driver.find<FigureView>("world");
    QTest::mouseClick(view, Qt::LeftButton, {}, view->body().center().toPoint() + QPoint(100, 100));
    AWAIT(opaque() == 2);
    driver.click("playRun");
    AWAIT(opaque() > 100);
  }

  void undoAndTheRunKeyStayInPlay() {
    Driver driver;
    driver.playPaused(galleryFile("turtle"));
    driver.showTab(DesignTab);
    driver.type("train.iterations", "77");
    driver.showTab(PlayTab);
    QTest::keyClick(&driver.window, Qt::Key_Z, Qt::ControlModifier);
    QCOMPARE(driver.experiment().train.iterations, 77);
    driver.find<QWidget>("playRun")->setFocus();
    QTest::keyClick(driver.find<QWidget>("playRun"), Qt::Key_Space, Qt::ControlModifier);
    QTest::qWait(300);
    QVERIFY(driver.window.play().isRunning());

    const auto& world = driver.window.play().world();
    AWAIT(world->wrongCells() == 0 && driver.figure<GridFigure>("playTarget")->panels()[0].name == "0 cells are wrong");
    const int grown = world->step;
    QTest::keyClick(driver.find<QWidget>("timeline"), Qt::Key_Home);
    AWAIT(world->step == world->firstStep && world->wrongCells() > 0);
    QVERIFY(world->lastStep >= grown);
  }

  void aRuleThatOnlyGrowsLoopsAndCanBeTrainedToStay() {
    Driver driver;
    driver.click("gallery.boat");
    const auto& world = driver.window.play().world();
    AWAIT(world && world->step == world->rule->steps);
    AWAIT(world->step < 5);
    QVERIFY(driver.find<QWidget>("onlyGrows")->isVisible());
    VERIFY_CONTAINS(driver.find<QComboBox>("shownModel")->currentText(), "mended");
    driver.click("trainToStay");
    AWAIT(driver.run().summary().solved && driver.run().summary().best.contains("period"));
  }

  void aDroppedTableShowsItsPeriod() {
    Driver driver;
    driver.showTab(SpectrumTab);
    std::string table = "year;level\n";
    for (int year = 0; year < 200; ++year) table += std::to_string(1800 + year) + (year % 8 < 4 ? ";1,5\n" : ";0\n");
    driver.drop(writeScratchFile("levels.csv", table));
    AWAIT(driver.figure<Chart>("spectrum") && driver.figure<HeatMap>("overTime"));
    QCOMPARE(driver.figure<Chart>("spectrum")->data().marks.at(0).label, "period 8");
    QCOMPARE(driver.figure<Chart>("spectrum")->data().xLabel, "cycles per year");
    QCOMPARE(driver.figure<Chart>("profile")->data().series[0].y.at(0), 1.5);
    driver.drop(writeScratchFile("noise.wav", "not a sound"));
    AWAIT(driver.find<QLabel>("spectrumError")->text().contains("noise.wav"));
  }
};

KILN_SUITE(ExploringTest);

}  // namespace kiln::test

#include "exploring_test.moc"
