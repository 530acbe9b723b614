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
    driver.drop(storedRuleFile("life"));
    const auto& world = driver.window.play().world();
    const auto alive = [&] { return world->state.bits().differences(BitPlanes(1, world->state.bits().cells())); };
    AWAIT(world);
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
    driver.click("brush2");
    QTest::mouseClick(view, Qt::LeftButton, {}, spot);
    AWAIT(alive() == 5 && world->dead != BitPlanes(1, 64 * 64));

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
    AWAIT(driver.run().state() == RunController::State::Ended &&
          driver.run().snapshot().name.iteration == driver.run().summary().iterations);
    driver.showTab(MainWindow::PlayTab);
    const auto& world = driver.window.play().world();
    AWAIT(world && world->rule == driver.run().snapshot().find<automata::AutomatonProbe>()->automaton);
    driver.click("trial1");
    AWAIT(driver.figure<Chart>("trialCurve"));
    QCOMPARE(driver.figure<Chart>("trialCurve")->data().series[0].y.at(8), 0.0);
    QByteArray gif = driver.exportFigure("film", 4, scratchFolder() / "film.gif");
    QBuffer buffer(&gif);
    QImageReader reader(&buffer);
    QImage frame;
    for (int step = 0; step <= 8; ++step) frame = reader.read();
    QCOMPARE(frame.size(), QSize(384, 384));
    QVERIFY(frame.pixelColor(63, 0) == Qt::black && frame.pixelColor(64, 0) == Qt::white);

    driver.showTab(MainWindow::SpectrumTab);
    QTest::keyClick(driver.find<QComboBox>("spectrumSource"), Qt::Key_Down);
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
    QVERIFY(driver.figure<GridFigure>("grids")->panels().back().note.startsWith("squared error"));
    AWAIT(driver.figure<Chart>("loss") && driver.figure<Chart>("loss")->data().series.back().name == "healed");
    QVERIFY(!driver.find<FigureView>("gates")->isVisible());

    driver.drop(presetFile("neural_picture").parent_path() / "../resources/gallery/toadstool.safetensors");
    const auto& world = driver.window.play().world();
    AWAIT(world && world->rule->steps > 8);
    const auto opaque = [&] {
      return std::ranges::count_if(alphasOf(*world), [](float alpha) { return alpha > 0.5; });
    };
    QCOMPARE(opaque(), 1);
    auto* view = driver.find<FigureView>("world");
    QTest::mouseClick(view, Qt::LeftButton, {}, view->body().center().toPoint() + QPoint(100, 100));
    AWAIT(opaque() == 2);
    QVERIFY(driver.figure<WorldFigure>("world")->title().contains("2 opaque"));
    driver.click("playRun");
    AWAIT(opaque() > 100);
  }

  void aDroppedTableShowsItsPeriod() {
    Driver driver;
    std::string table = "year;level\n";
    for (int year = 0; year < 200; ++year) table += std::to_string(1800 + year) + (year % 8 < 4 ? ";1,5\n" : ";0\n");
    driver.drop(writeScratchFile("levels.csv", table));
    AWAIT(driver.figure<Chart>("spectrum") && driver.figure<HeatMap>("overTime"));
    QCOMPARE(driver.figure<Chart>("spectrum")->data().marks.at(0).label, "period 8");
    QCOMPARE(driver.figure<Chart>("spectrum")->data().xLabel, "cycles per year");
    QCOMPARE(driver.figure<Chart>("profile")->data().series[0].y.at(0), 1.5);
    driver.drop(writeScratchFile("noise.wav", "not a sound"));
    AWAIT(driver.find<QLabel>("noticeText")->text().contains("noise.wav"));
  }
};

KILN_SUITE(ExploringTest);

}  // namespace kiln::test

#include "exploring_test.moc"
