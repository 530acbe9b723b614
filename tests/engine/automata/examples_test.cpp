#include "engine/base/text.h"
#include "engine/experiment/presets.h"
#include "engine/io/cell_pictures.h"
#include "engine/models/model_file.h"
#include "engine/runs/runs.h"
#include "tests/support/devices.h"
#include "tests/support/example_rules.h"
#include "tests/support/experiments.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

Experiment examplesIn(const Path& starts, const Path& targets = {}, std::vector<std::string> overrides = {}) {
  overrides.push_back("task.starts=" + starts.string());
  overrides.push_back("task.targets=" + targets.string());
  return loadExperiment(presetFile("examples"), overrides);
}

Experiment pairsOf(const Array& starts, const Array& targets, const std::vector<std::string>& overrides = {}) {
  return examplesIn(writeScratchArray("starts.npy", starts), writeScratchArray("targets.npy", targets), overrides);
}

QString notesOn(const Experiment& experiment) { return joined(makeGoal(experiment.automaton)->notes(), "\n").c_str(); }

/// Every case, the held-out ones first, as the task has read it.
std::vector<BitPlanes> casesOf(const Experiment& experiment) {
  const auto exam = makeGoal(experiment.automaton)->exam(1);
  const automata::Cases& training = exam->training ? *exam->training : exam->reported;
  return {exam->reported.start, exam->reported.wanted, training.start, training.wanted};
}

/// One of the grids of a one-channel array, as [1, height, width].
Array gridAt(const Array& grids, int64_t index) {
  const int64_t side = grids.shape()[1];
  const auto cells = grids.floats().subspan(index * side * side, side * side);
  return {{1, side, side}, {cells.begin(), cells.end()}};
}

}  // namespace

class ExamplesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aRuleIsRecoveredExactly_data() {
    QTest::addColumn<QString>("name");
    QTest::addColumn<bool>("fromFilm");
    QTest::newRow("asymmetric, film") << "drift" << true;
    QTest::newRow("XORs, pairs") << "xors" << false;
    QTest::newRow("two channels, pairs") << "two" << false;
  }

  void aRuleIsRecoveredExactly() {
    QFETCH(QString, name);
    QFETCH(bool, fromFilm);
    const ExampleRule rule = exampleRule(name.toStdString());
    const Array starts = rule.randomGrids(40, 16);
    const Experiment experiment =
        fromFilm ? examplesIn(writeScratchArray("film.npy", rule.film(24, 32))) : pairsOf(starts, rule.step(starts));
    QCOMPARE(experiment.automaton.task.boundary, Boundary::Periodic);
    const RunFolder folder(scratchFolder() / "run");
    const auto trainer = startRun(experiment, newDevice("cpu"), folder.path());
    trainToEnd(*trainer);
    QVERIFY(trainer->summary().solved);
    QCOMPARE(trainer->summary().mending.gates, 0);
    QCOMPARE(rule.disagreementsWith(*automatonIn(readModel(folder.path()))), 0);
  }

  void theScoreIsThatOfCasesThatTrainingNeverSees() {
    // Noise can be learned by heart, but not foreseen.
    const ExampleRule rule = exampleRule("two");
    const Experiment experiment =
        pairsOf(rule.randomGrids(5, 3, 1), rule.randomGrids(5, 3, 2), {"train.iterations=400"});
    const auto exam = makeGoal(experiment.automaton)->exam(2);
    QCOMPARE(exam->reported.grid.batch, 1);
    const RunFolder folder(scratchFolder() / "run");
    const auto trainer = startRun(experiment, newDevice("cpu"), folder.path());
    trainToEnd(*trainer);
    QVERIFY(!trainer->summary().solved);
    const Array start = automata::State(exam->reported.start).toArray(2, exam->reported.grid);
    const BitPlanes end(automatonIn(readModel(folder.path()))->run(sharedDevice("cpu"), start, {1}));
    const int64_t wrong = exam->reported.wrongValues(automata::State(end));
    QVERIFY(wrong > 0);
    QCOMPARE(trainer->summary().bestScore, static_cast<double>(wrong));
  }

  void severalStepsAndUnscoredCellsAreLearned() {
    const ExampleRule shift{1, [](int /*channel*/, const ExampleRule::Neighbour& at) { return at(0, 0, -1); }};
    const Array starts = shift.randomGrids(30, 6);
    Array targets = shift.step(shift.step(starts));
    for (int64_t at = 0; at < targets.size(); at += 5) targets.floats()[at] = NAN;
    const Experiment experiment = pairsOf(starts, targets, {"task.steps=2", "task.boundary=periodic"});
    const auto trainer = startRun(experiment, newDevice("cpu"), scratchFolder() / "run");
    trainToEnd(*trainer);
    QVERIFY(trainer->summary().solved);
    const auto exam = makeGoal(experiment.automaton)->exam(1);
    QCOMPARE(exam->reported.scoredValues() + exam->training.value_or(exam->reported).scoredValues(), 30 * 36 * 4 / 5);
  }

  void picturesPatternsAndGifsGiveTheCasesOfTheArray() {
    const Array film = exampleRule("drift").film(12, 10);
    const Path pictures = scratchFolder();
    const Path patterns = scratchFolder();
    GifEncoder gif({1, 10, 10});
    for (int frame = 0; frame < 12; ++frame) {
      const std::string name = "frame" + std::to_string(frame);  // 10 sorts after 9.
      replaceFile(pictures / (name + ".PNG"), encodePng(gridAt(film, frame)));
      writePattern(patterns / (name + ".cells"), {gridAt(film, frame), "", Boundary::Periodic});
      gif.add(gridAt(film, frame));
    }
    const std::vector<BitPlanes> wanted = casesOf(examplesIn(writeScratchArray("film.npy", film)));
    QVERIFY(casesOf(examplesIn(pictures)) == wanted);
    QVERIFY(casesOf(examplesIn(patterns)) == wanted);
    QVERIFY(casesOf(examplesIn(writeScratchFile("film.gif", gif.finish()))) == wanted);
  }

  void gapsAndContradictionsArePointedOut() {
    Array starts({DType::F32, {2, 5, 5}});
    starts.floats()[12] = 1;
    VERIFY_CONTAINS(notesOn(pairsOf(starts, starts)), "never show 502 of the 512 neighbourhoods");
    Array targets = starts;
    targets.floats()[25 + 7] = 1;
    const QString notes = notesOn(pairsOf(starts, targets));
    VERIFY_CONTAINS(notes, "contradict each other in 1 neighbourhood");
    VERIFY_CONTAINS(notes, "row 1, column 2 of starts.npy[1]");
  }

  void faultsNameTheFileAndTheCase() {
    const ExampleRule rule = exampleRule("drift");
    const Array starts = rule.randomGrids(4, 6);
    const auto refusal = [](const Array& from, const Array& to) {
      return messageOf<InputError>([&] { pairsOf(from, to); });
    };
    VERIFY_CONTAINS(refusal(starts, rule.randomGrids(4, 7)), "targets.npy[0] on, are 4 grids of 7×7");
    VERIFY_CONTAINS(refusal(starts, rule.randomGrids(3, 6)), "are 3 grids of 6×6");
    Array odd = starts;
    odd.floats()[2 * 36 + 8] = 0.5;
    VERIFY_CONTAINS(refusal(starts, odd), "row 1, column 2 of targets.npy[2] is 0.5");
    odd.floats()[2 * 36 + 8] = NAN;
    VERIFY_CONTAINS(refusal(odd, starts), "row 1, column 2 of starts.npy[2] is NaN");
    VERIFY_CONTAINS(refusal(Array({DType::F32, {4, 2, 12, 12}}), starts), "has the shape");

    const Path first = scratchFolder();
    const Path second = scratchFolder();
    for (const char* name : {"a.png", "b.png"}) replaceFile(first / name, encodePng(gridAt(starts, 0)));
    for (const char* name : {"a.png", "c.png"}) replaceFile(second / name, encodePng(gridAt(starts, 1)));
    VERIFY_CONTAINS(messageOf<InputError>([&] { examplesIn(first, second); }), "the start named b has no target");
  }
};

KILN_SUITE(ExamplesTest);

}  // namespace kiln::test

#include "examples_test.moc"
