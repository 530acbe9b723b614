#include <QJsonArray>

#include "engine/automata/playground.h"
#include "engine/base/system.h"
#include "engine/models/model_file.h"
#include "engine/models/neural_ca/model/rule.h"
#include "tests/support/browser.h"
#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/exports.h"
#include "tests/support/suite.h"

namespace kiln::test::neural_export {
namespace {

using namespace automata;

constexpr int width = 21;
constexpr int height = 17;
constexpr int steps = 12;

constexpr const char* harness = R"(
#include <stdio.h>
#include "rule.c"
static float states[2][17 * 21 * KILN_CHANNELS];
static unsigned char flags[17 * 21];
int main(void) {
  kiln_plant(states[0], 21, 10, 8);
  for (int step = 0; step < 12; ++step) kiln_step(states[step % 2], states[1 - step % 2], NULL, flags, 21, 17);
  for (int at = 0; at < 17 * 21 * KILN_CHANNELS; ++at) printf("%.9g ", states[0][at]);
}
)";

/// Every cell fires, so that all runners agree.
neural_ca::Rule toadstool() {
  auto rule = neural_ca::Rule::fromFile(readModel(dataFolder() / "resources/gallery/toadstool.safetensors"));
  rule.fireRate = 1;
  rule.scene = {width, height, "seed"};
  return rule;
}

/// [height, width, channels]
Array grown(const Automaton& rule) {
  Random unused(0);
  const Grid grid{1, height, width};
  const Array seed = rule.firstState(Start::Seed, grid, unused).toArray(rule.channels(), grid);
  Device& cpu = sharedDevice("cpu");
  return cpu.eval(transpose(squeeze(constant(rule.run(cpu, seed, {steps})), 1), {1, 2, 0}));
}

double largestGap(const Array& expected, std::vector<float> found) {
  return sharedDevice("cpu").eval(max(abs(constant(expected) - constant({expected.shape(), std::move(found)})))).item();
}

}  // namespace

class NeuralExportTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void theCSourceGrowsTheSameCells() {
    const Path folder = exportedFile(toadstool().toFile(), ModelFormat::C, "rule").parent_path();
    replaceFile(folder / "main.c", harness);
    Process program("sh", {"-c", "cc -std=c99 -pedantic -Wall -Wextra -Werror main.c -o main && ./main"}, {}, folder);
    QVERIFY2(program.status() == 0, qPrintable(program.errors));
    std::vector<float> values;
    for (const QString& word : program.out.split(' ', Qt::SkipEmptyParts)) values.push_back(word.toFloat());
    QVERIFY(std::ranges::count(values, 0.F) < std::ssize(values) * 3 / 4);
    QVERIFY(largestGap(grown(toadstool()), values) < 1e-4);
  }

  void thePageGrowsTheSameCells() {
    Browser browser(exportedFile(toadstool().toFile(), ModelFormat::Html));
    QVERIFY(browser.await("player.world.steps > 0"));
    browser.click("play");
    for (const int degrees : {0, 40}) {
      browser.evaluate(
          QString("element('turn').value = %1; element('turn').dispatchEvent(new Event('input'))").arg(degrees));
      browser.click("reset");
      for (int step = 0; step < steps; ++step) browser.click("step");
      std::vector<float> values;
      for (const QJsonValueRef value : browser.evaluate("Array.from(player.world.state)").toArray())
        values.push_back(static_cast<float>(value.toDouble()));
      QVERIFY(largestGap(grown(*toadstool().turned(degrees)), values) < 1e-4);
    }
    browser.click("grid");
    QCOMPARE(browser.evaluate("player.world.state[(8 * 21 + 10) * 16 + 3]").toDouble(), 0);

    browser.click("clear");
    VERIFY_CONTAINS(browser.textOf("count"), "No cell is left");
    browser.click("drawing");
    browser.drag("grid", {0.2, 0.5}, {0.8, 0.5});
    QCOMPARE(browser.evaluate("player.world.state.reduce((sum, value) => sum + value)").toDouble(), 13);
    QCOMPARE(browser.problems(), QStringList());
  }

  void otherFormatsAreRefusedByName() {
    VERIFY_CONTAINS(messageOf([] { exportedFile(toadstool().toFile(), ModelFormat::Verilog); }),
                    "the format verilog holds gates alone; this model exports as c, html");
  }

  void playPlantsAndTurnsClockwise() {
    constexpr int side = 31;
    Playground playground(sharedDevice("cpu"), 1);
    const auto grownAt = [&](double degrees) {
      playground.restart(std::make_shared<neural_ca::Rule>(toadstool()),
                         {.grid = {1, side, side}, .start = Start::Zero, .degrees = degrees});
      playground.brush(Brush::Paint, side / 2, side / 2, 1, 1);
      for (int step = 0; step < steps; ++step) playground.advance();
      return playground.world().state;
    };
    const State upright = grownAt(0);
    const State turned = grownAt(90);
    double total = 0;
    for (int cell = 0; cell < side * side; ++cell) {
      total += upright.at(3, cell);
      QVERIFY(std::abs(turned.at(3, cell % side * side + side - 1 - cell / side) - upright.at(3, cell)) < 1e-3);
    }
    QVERIFY(total > 20);
    QVERIFY(!(upright == turned));
  }
};

KILN_SUITE(NeuralExportTest);

}  // namespace kiln::test::neural_export

#include "neural_export_test.moc"
