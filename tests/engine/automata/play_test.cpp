#include "engine/automata/goals/picture.h"
#include "engine/automata/trials.h"
#include "engine/io/cell_pictures.h"
#include "engine/io/painting.h"
#include "engine/io/pattern.h"
#include "engine/tensor/ops.h"
#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/rules.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

using namespace automata;
using namespace logic_ca;

/// A public pattern after some steps, on a torus of this side, or with 0 on the pattern's own.
Array evolved(const Rule& rule, const char* name, int side, int steps) {
  Array cells = readCells(referenceFolder() / "data/patterns" / name, 1);
  if (side > 0) cells = centredOn(cells, side, side);
  return rule.run(sharedDevice(deviceNames().back()),
                  Array({1, 1, cells.shape()[1], cells.shape()[2]}, {cells.floats().begin(), cells.floats().end()}),
                  {steps});
}

Array moved(const Array& state, int by) { return sharedDevice("cpu").eval(roll(roll(constant(state), by, 2), by, 3)); }

QString drawn(std::string_view text) { return QString::fromStdString(toPainting(parsePattern(text, "text").cells)); }

}  // namespace

class PlayTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void learnedRulesRunThePublicPatterns() {
    SKIP_WITHOUT_REFERENCE();
    const auto life = storedRule("life");
    const std::vector<std::tuple<const char*, int, int, int>> populations{{"gosperglidergun.cells", 99, 30, 41},
                                                                          {"gosperglidergun.cells", 99, 60, 46},
                                                                          {"rpentomino.cells", 99, 100, 121},
                                                                          {"rpentomino.rle", 700, 1103, 116},
                                                                          {"diehard.rle", 99, 129, 2},
                                                                          {"diehard.rle", 99, 130, 0},
                                                                          {"period-52-glider-gun.rle", 250, 52, 913},
                                                                          {"period-52-glider-gun.rle", 250, 104, 918},
                                                                          {"agar-p3.rle", 0, 1, 1728},
                                                                          {"agar-p3.rle", 0, 2, 1728}};
    for (const auto& [name, side, steps, alive] : populations)
      QCOMPARE(std::ranges::count(evolved(*life, name, side, steps).floats(), 1.F), alive);
    for (const auto& [name, side, period] :
         {std::tuple{"pinwheel.cells", 30, 4}, {"agar-p3.rle", 0, 3}, {"torus.rle", 0, 2480}}) {
      QVERIFY2(evolved(*life, name, side, period) == evolved(*life, name, side, 0) &&
                   evolved(*life, name, side, period / 2) != evolved(*life, name, side, 0),
               name);
    }
    QVERIFY(evolved(*life, "glider.cells", 20, 4) == moved(evolved(*life, "glider.cells", 20, 0), 1));
    const auto highLife = storedRule("highlife");
    QVERIFY(evolved(*highLife, "highlife_bomber.rle", 99, 48) ==
            moved(evolved(*highLife, "highlife_bomber.rle", 99, 0), 8));
  }

  void patternsAsPeopleSaveThem() {
    const QString glider = ".#.\n..#\n###\n";
    for (const char* text :
         {"bo$2bo$3o!", "\xef\xbb\xbf#C a comment\r\n\r\nx = 1, y = 1, rule = 23/3\r\n.A$2.A$\r\n#C more\r\n3\r\nA",
          "!Name: glider\n\n.O\n..O\nOOO\n\n"})
      QCOMPARE(drawn(text), glider);
    QCOMPARE(drawn("3o$\nx = 1, y = 1\no!"), "###\n#..\n");
    QCOMPARE(drawn("o2$o!ignored"), "#\n.\n#\n");
    QCOMPARE(drawn("O\n\nO\n"), "#\n.\n#\n");
    QCOMPARE(drawn("x = 1, y = 1, rule = B3/S23:T3,2\no!"), "...\n.#.\n");
    VERIFY_CONTAINS(messageOf<InputError>([] { drawn("x = 2, y = 1\nbq!"); }), "text:2: 'q' is neither");
    VERIFY_CONTAINS(messageOf<InputError>([] { drawn("99999999$99999999bo!"); }), "larger than the limit");
    Random random(1);
    const Pattern soup{Array({1, 40, 90}, BitPlanes::random(1, 3600, 0.02, random).toFloats(1)), "B3/S23"};
    QVERIFY(parsePattern(toRle(soup), "").cells == soup.cells && parsePattern(toCells(soup), "").cells == soup.cells);
    QVERIFY(readCells(writeScratchFile("soup.png", encodePng(soup.cells)), 1) == soup.cells);
  }

  void steppingBackRetracesEveryState() {
    Playground playground(sharedDevice("cpu"), 2);
    playground.restart(storedRule("checkerboard"), {.grid = {1, 17, 23}, .fireRate = 0.3, .withSoft = true});
    std::vector<World> seen;
    for (int step = 0; step < 600; ++step) {
      if (step % 7 == 0 && step < 500) playground.brush(static_cast<Brush>(step % 3), step % 20, step % 13, 6, 6);
      seen.push_back(playground.world());
      playground.advance();
    }
    for (int step = 599; step >= 600 - Playground::stepsBack; --step) {
      QVERIFY(playground.back());
      QVERIFY(playground.world().step == step && playground.world().state == seen[step].state &&
              playground.world().soft == seen[step].soft);
    }
    VERIFY_CONTAINS(
        messageOf<InputError>([&] { playground.change(storedRule("checkerboard"), {.grid = {1, 8000, 8000}}); }),
        "at most");
    QCOMPARE(playground.world().setup.grid.width, 23);
  }

  void theTimelineKeepsLaterStepsUntilTheWorldChanges() {
    Playground playground(sharedDevice("cpu"), 1);
    playground.restart(storedRule("life"), {});
    const World& world = playground.world();
    std::vector<State> seen;
    for (int step = 0; step <= 50; ++step) {
      if (step > 0) playground.advance();
      if (step == 21 || step == 50) playground.brush(Brush::Paint, 5, 5, 9, 9);
      seen.push_back(world.state);
    }
    for (const int step : {3, 50, 20, 21, 40, 0, 22}) {
      playground.seek(step);
      QVERIFY(world.step == step && world.lastStep == 50 && world.state == seen[step]);
    }
    playground.brush(Brush::Erase, 0, 0, 64, 64);
    playground.seek(50);
    QCOMPARE(world.step, 22);
    QVERIFY(world.state.bits() == BitPlanes(1, 64 * 64));
  }

  void strokesAreUndoneAndRedone() {
    Playground playground(sharedDevice("cpu"), 1);
    playground.restart(storedRule("life"), {.start = Start::Zero});
    const World& world = playground.world();
    playground.beginStroke();
    playground.stamp(Array({1, 1, 3}, {1, 1, 1}), {{0, 7}});
    const State stamped = world.state;
    QVERIFY(stamped.at(0, 7 * 64) == 1 && stamped.at(0, 7 * 64 + 2) == 1);
    playground.undo();
    QVERIFY(world.state.bits() == BitPlanes(1, 64 * 64));
    playground.redo();
    QVERIFY(world.state == stamped);
  }

  void trialsDoWhatTheySay() {
    const auto trial = [](Trial kind) {
      return runTrial(kind, storedRule("checkerboard"), makeGoal(smallCheckerboard().automaton));
    };
    const TrialResult longer = trial(Trial::LongerRun);
    QVERIFY(longer.wrongShare.size() == 81 && longer.wrongShare[0] > 0.1 && longer.wrongShare[8] == 0);
    QCOMPARE(trial(Trial::WiderGrid).film.frames.back().shape(), (Shape{1, 24, 24}));
    QVERIFY(trial(Trial::Asynchronous).film.frames[1] != longer.film.frames[1]);
    const TrialResult hole = trial(Trial::Hole);
    for (int step = 16; step < 32; ++step) QVERIFY(hole.wrongShare[step] >= 2.0 / 36);
    QCOMPARE(trial(Trial::Damage).events.size(), 4);
    QCOMPARE(hole.passed, hole.wrongShare.back() == 0);
  }
};

KILN_SUITE(PlayTest);

}  // namespace kiln::test

#include "play_test.moc"
