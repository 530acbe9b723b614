#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTabBar>
#include <QTest>

#include "tests/support/experiments.h"
#include "tests/support/rules.h"
#include "tests/support/suite.h"
#include "tests/ui/driver.h"
#include "ui/figures/schematic.h"
#include "ui/plots/export.h"
#include "ui/widgets/widgets.h"

namespace kiln::test {

using namespace ui;

class CircuitWorkbenchTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aProbedCellLightsTheWiresThatGiveItsNextState() {
    const logic_ca::Rule rule = randomRule(4, Boundary::Periodic, 64);
    const Path file = scratchFolder() / "rule.safetensors";
    rule.toFile().write(file);
    Driver driver;
    driver.drop(file);
    AWAIT(driver.window.play().world());
    driver.click("brush4");
    for (const int x : {300, 340, 380, 420, 460, 500}) {
      driver.showTab(MainWindow::PlayTab);
      QTest::mouseClick(driver.find<FigureView>("world"), Qt::LeftButton, {}, {x, 200});
      driver.showTab(MainWindow::CircuitTab);
      AWAIT(driver.figure<Schematic>("schematic") && !driver.figure<Schematic>("schematic")->values().empty());
      const Schematic& schematic = *driver.figure<Schematic>("schematic");
      const bool lit = (wordOf(schematic.values(), schematic.circuit().netlist.outputs[0]) & 1U) != 0;
      const int step = driver.window.play().world()->step;
      driver.showTab(MainWindow::PlayTab);
      driver.click("playStep");
      AWAIT(driver.window.play().world()->step > step);
      const QPoint cell = driver.window.play().probedCell().value_or(QPoint());
      QCOMPARE(driver.window.play().world()->state.bits().get(0, 64 * cell.y() + cell.x()), lit);
    }

    driver.showTab(MainWindow::CircuitTab);
    const Circuit circuit = Circuit::of(std::make_shared<logic_ca::Rule>(rule), true);
    QCOMPARE(driver.find<Tile>("gateCounts")->headline(), QString("%1 gates needed").arg(circuit.neededGates));
    QVERIFY(!driver.find<QPushButton>("prove")->isEnabled());
    const QByteArray svg =
        driver.exportFigure("schematic", static_cast<int>(ExportFormat::Svg), scratchFolder() / "c.svg");
    QVERIFY(svg.contains("next c0") && !svg.contains("<image") && svg.count("<path") >= circuit.neededGates);
    const Path verilog = scratchFolder() / "cell.v";
    Driver::onNextDialog([&](QWidget* dialog) {
      dialog->findChild<QLineEdit*>("fileNameEdit")->setText(verilog.c_str());
      static_cast<QDialog*>(dialog)->accept();
    });
    driver.click("exportCircuit");
    AWAIT(std::filesystem::exists(verilog));
    VERIFY_CONTAINS(readFile(verilog).c_str(), "module kiln_grid");
  }

  void aFailingStartOpensInPlay() {
    const Path file =
        writeScratchFile("e.toml", toToml(overridden(smallCheckerboard(), {"train.iterations=3"}, ""), "."));
    Driver driver;
    QVERIFY(driver.window.open(file.c_str()));
    driver.trigger("train");
    driver.showTab(MainWindow::CircuitTab);
    AWAIT(driver.run().state() == RunController::State::Ended && driver.find<QPushButton>("prove")->isEnabled());
    driver.click("prove");
    AWAIT(driver.find<QLabel>("proof")->text().startsWith("It can fail"));
    driver.click("openFailure");
    QCOMPARE(driver.find<QTabBar>("workspaces")->currentIndex(), MainWindow::PlayTab);
    QVERIFY(!driver.window.play().follows());
    AWAIT(driver.window.play().world()->step == 0 && driver.window.play().world()->setup.grid.width == 6);
  }

  void aLogicNetworkShowsItsCircuit() {
    Driver driver;
    driver.click("edit.logic_network");
    AWAIT(driver.reviewed());
    driver.trigger("stepOnce");
    driver.showTab(MainWindow::CircuitTab);
    AWAIT(driver.figure<Schematic>("schematic"));
    QCOMPARE(driver.figure<Schematic>("schematic")->circuit().totalGates, 4000);
  }
};

KILN_SUITE(CircuitWorkbenchTest);

}  // namespace kiln::test

#include "circuit_workbench_test.moc"
