#include <QRegularExpression>
#include <QTest>

#include <set>

#include "engine/circuit/simulator.h"
#include "engine/experiment/presets.h"
#include "engine/export/formats.h"
#include "engine/models/model_file.h"
#include "engine/models/supervised/feeder.h"
#include "tests/engine/export/harness.h"
#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/exports.h"
#include "tests/support/process.h"
#include "tests/support/rules.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

using logic_ca::Rule;

Path exported(const TensorFile& model, ModelFormat format) { return exportedFile(model, format).parent_path(); }

QString digits(std::span<const float> bits) {
  QString text;
  for (const float bit : bits) text += bit > 0 ? '1' : '0';
  return text;
}

Array noise(const Shape& shape) { return sharedDevice("cpu").eval(randomBernoulli(shape, 0.5, {7})); }

const char* const compile = "cc -std=c99 -pedantic -Wall -Wextra -Werror -fsanitize=undefined -o main main.c";

/// Every gate of the rule as a truth table, sharing no code with the simplifier.
std::string plainBlif(const Rule& rule) {
  const logic_ca::Wiring& wiring = *rule.wiring;
  std::string inputs, outputs, gates;
  int count = 0;
  const auto through = [&](const logic_ca::Wiring::Layer& layer, int kernel, const std::vector<std::string>& from) {
    std::vector<std::string> names;
    for (int gate = kernel * layer.width; gate < (kernel + 1) * layer.width; ++gate) {
      gates += ".names " + from[layer.wires[gate].a] + " " + from[layer.wires[gate].b] + " " +
               names.emplace_back("n" + std::to_string(++count)) + "\n";
      for (int row = 0; row < 4; ++row)
        gates += (rule.operations[layer.firstGate + gate] >> (3 - row) & 1) != 0
                     ? std::array{"00 1\n", "01 1\n", "10 1\n", "11 1\n"}.at(row)
                     : "";
    }
    return names;
  };
  std::vector<std::string> signals(wiring.updateInputs());
  for (int channel = 0; channel < wiring.channels; ++channel) {
    std::vector<std::string> around;
    for (const char* direction : {"nw", "n", "ne", "w", "c", "e", "sw", "s", "se"})
      inputs += " " + around.emplace_back("c" + std::to_string(channel) + "_" + direction);
    signals[channel] = around[centre];
    for (int kernel = 0; kernel < wiring.kernels; ++kernel) {
      std::vector<std::string> seen = around;
      for (const auto& layer : wiring.perceive) seen = through(layer, kernel, seen);
      for (int s = 0; s < std::ssize(seen); ++s) signals[wiring.updateInput(channel, kernel, s)] = seen[s];
    }
  }
  for (const auto& layer : wiring.update) signals = through(layer, 0, signals);
  for (int channel = 0; channel < wiring.channels; ++channel) {
    outputs += " next" + std::to_string(channel);
    gates += ".names " + signals[channel] + " next" + std::to_string(channel) + "\n1 1\n";
  }
  return ".model plain\n.inputs" + inputs + "\n.outputs" + outputs + "\n" + gates + ".end\n";
}

/// The states of Golly's RLE, row after row, cropped as it crops them.
std::vector<std::vector<int>> statesOf(QString rle) {
  rle.remove(QRegularExpression("^[#x].*$", QRegularExpression::MultilineOption)).remove('\n');
  std::vector<std::vector<int>> rows(1);
  for (const QRegularExpressionMatch& run : QRegularExpression("([0-9]*)([.$A-Xbo])").globalMatch(rle)) {
    const char letter = run.captured(2)[0].toLatin1();
    for (int i = 0; i < std::max(1, run.captured(1).toInt()); ++i) {
      if (letter == '$')
        rows.emplace_back();
      else
        rows.back().push_back(letter == '.' || letter == 'b' ? 0 : letter == 'o' ? 1 : letter - 'A' + 1);
    }
  }
  return rows;
}

QString rleOf(const Array& state, const std::vector<int>& channels, int offset) {
  QString text;
  for (int cell = 0; cell < 48; ++cell) {
    int value = offset;
    for (size_t bit = 0; bit < channels.size(); ++bit)
      value += static_cast<int>(state.at(channels[bit] * 48 + cell)) << bit;
    text += QString(value == 0 ? '.' : QChar('A' + value - 1)) + (cell == 47 ? "!\n" : cell % 8 == 7 ? "$" : "");
  }
  return text;
}

std::vector<std::vector<int>> cropped(std::vector<std::vector<int>> rows) {
  size_t left = SIZE_MAX;
  for (std::vector<int>& row : rows) {
    while (!row.empty() && row.back() == 0) row.pop_back();
    if (!row.empty()) left = std::min<size_t>(left, std::ranges::find_if(row, std::identity()) - row.begin());
  }
  for (std::vector<int>& row : rows)
    row.erase(row.begin(), row.begin() + static_cast<ptrdiff_t>(std::min(left, row.size())));
  while (!rows.empty() && rows.back().empty()) rows.pop_back();
  while (!rows.empty() && rows.front().empty()) rows.erase(rows.begin());
  return rows;
}

}  // namespace

/// Each export runs through the tool that it is meant for.
class ExportTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void cStepsAsTheEngineDoes() {
    for (const auto& [boundary, width] : {std::pair{Boundary::Zero, 131},
                                          {Boundary::Periodic, 70},
                                          {Boundary::Periodic, 64},
                                          {Boundary::Periodic, 3}}) {
      const Rule rule = randomRule(4, boundary, width);
      const Path folder = exported(rule.toFile(), ModelFormat::C);
      replaceFile(folder / "main.c", automatonHarness);
      const Array start = noise({4, 1, 5, width});
      const QString expected = digits(rule.run(sharedDevice("cpu"), start, {5}).floats());
      QVERIFY(expected.contains("01"));
      QCOMPARE(
          shell(folder,
                QString("%1 -DWIDTH=%2 -DHEIGHT=5 && ./main %3").arg(compile).arg(width).arg(digits(start.floats()))),
          expected);
    }
  }

  void verilogPassesItsBenchAndSynthesizes() {
    for (const Boundary boundary : {Boundary::Zero, Boundary::Periodic}) {
      const Path folder = exported(randomRule(4, boundary, 3).toFile(), ModelFormat::Verilog);
      QCOMPARE(shell(folder, "iverilog -Wall -o bench model.v && vvp bench"), "PASS\n");
      VERIFY_CONTAINS(
          shell(folder, "sed 's/assign out.1. = /&!/' model.v >bad.v && iverilog -o bench bad.v && vvp bench"), "FAIL");
      const QString report =
          shell(folder,
                "yosys -p 'read_verilog -defer model.v; "
                "hierarchy -top kiln_grid -chparam WIDTH 4 -chparam HEIGHT 3; synth; check -assert'");
      QVERIFY2(report.contains(QRegularExpression("DFF\\w* +\\d+|\\d+ +\\$_\\w*DFF")) && !report.contains("[status"),
               qPrintable(report.right(600)));
    }
  }

  void blifIsEquivalentToEveryGateOfTheRule() {
    const Rule rule = randomRule(5, Boundary::Zero, 9);
    const Path folder = exported(rule.toFile(), ModelFormat::Blif);
    replaceFile(folder / "same.blif", plainBlif(rule));
    replaceFile(folder / "other.blif", plainBlif(randomRule(5, Boundary::Zero, 10)));
    VERIFY_CONTAINS(shell(folder, "yosys-abc -c 'cec model.blif same.blif'"), "Networks are equivalent");
    VERIFY_CONTAINS(shell(folder, "yosys-abc -c 'cec model.blif other.blif'"), "NOT EQUIVALENT");
  }

  void dotHasEveryGateAndWire() {
    const Rule rule = randomRule(3, Boundary::Zero, 2);
    const size_t gates = Circuit::of(std::make_shared<logic_ca::Rule>(rule), false).netlist.gates.size();
    const QString plain = shell(exported(rule.toFile(), ModelFormat::Dot), "dot -Tplain model.dot");
    QCOMPARE(plain.count("\nnode g"), gates);
    QCOMPARE(plain.count("\nedge "), 2 * gates + 3);
  }

  void gollyStepsAsTheEngineDoes() {
    std::set<std::pair<bool, Boundary>> kinds;
    for (uint32_t seed = 1; seed <= 16; ++seed) {
      const Rule rule = randomRule(3, seed % 2 == 0 ? Boundary::Zero : Boundary::Periodic, seed);
      const std::vector<int> channels = Circuit::of(std::make_shared<logic_ca::Rule>(rule), true).liveOutputs;
      const Path folder = exported(rule.toFile(), ModelFormat::Golly);
      const bool outside = readFile(folder / "model.rule").find("outside") != std::string::npos;
      kinds.emplace(outside, rule.boundary);
      const Array start = noise({3, 1, 6, 8});
      const QString header = QString("#CXRLE Pos=-4,-3\nx = 8, y = 6, rule = model:%1")
                                 .arg(rule.boundary == Boundary::Zero ? "P8,6\n" : "T8,6\n");
      replaceFile(folder / "in.rle", (header + rleOf(start, channels, int{outside})).toStdString());
      const QString log = shell(folder, "bgolly -a RuleLoader -s ./ -m 3 -i 1 -q -q -o out.rle in.rle");
      QVERIFY2(!log.contains("[status"), qPrintable(log));
      QCOMPARE(cropped(statesOf(readFile(folder / "out.rle").c_str())),
               cropped(statesOf(rleOf(rule.run(sharedDevice("cpu"), start, {3}), channels, int{outside}))));
    }
    QCOMPARE(kinds.size(), 4);
    VERIFY_CONTAINS(
        messageOf<InputError>([] { exported(randomRule(40, Boundary::Zero, 1).toFile(), ModelFormat::Golly); }),
        "Golly has at most 256 states");
  }

  void aLogicNetworkKeepsItsAnswersAndItsNamesStayText() {
    std::string table = "a*/b\\,\"x\"\"\n`y\",c?\?/,label\n";
    for (int i = 0; i < 64; ++i)
      table += std::to_string(i % 4) + "," + std::to_string(i / 4 % 4) + "," + std::to_string(i / 16) +
               (i % 4 > i / 16 ? ",yes\\\n" : ",no\n");
    const Experiment experiment = loadExperiment(
        presetFile("logic_network"),
        {"data.train=" + writeScratchFile("t.csv", table).string(), "data.test_share=0", "data.validation_share=0",
         "model.layers=logic 40, logic 31, groupsum 1", "train.iterations=200"});
    Trainer trainer(makeTask(experiment, newDevice("cpu")), experiment.train);
    trainToEnd(trainer);
    const TensorFile file = trainer.task().model();
    const auto model = supervised::Model::fromFile(file, sharedDevice("cpu"));
    const data::Cases cases = encode(casesOf(data::readSource(experiment.data.train), model.schema()), model.schema());
    const Array sums = supervised::Predictor(sharedDevice("cpu"), model, cases)();
    QString expected;
    for (int64_t at = 0; at < 128; at += 2)
      expected += QString("%1 %2 %3 ").arg(sums.at(at)).arg(sums.at(at + 1)).arg(int{sums.at(at + 1) > sums.at(at)});

    const Path folder = exported(file, ModelFormat::C);
    replaceFile(folder / "main.c", networkHarness);
    QCOMPARE(shell(folder, QString("%1 && ./main %2").arg(compile, digits(cases.values))), expected);
    QCOMPARE(
        shell(exported(file, ModelFormat::Verilog),
              "iverilog -o bench model.v && vvp bench && yosys -q -p 'read_verilog model.v; synth -top kiln_network'"),
        "PASS\n");
    VERIFY_CONTAINS(
        shell(exported(file, ModelFormat::Blif), "yosys-abc -c 'read model.blif; print_stats'").simplified(),
        "i/o = 9/ 30");
    QCOMPARE(shell(exported(file, ModelFormat::Dot), "dot -Tsvg -o model.svg model.dot"), "");
    VERIFY_CONTAINS(messageOf<InputError>([&] { exported(file, ModelFormat::Golly); }), "only an automaton");
    const TensorFile plain = makeTask(Experiment(*findFamily("network")), newDevice("cpu"))->model();
    QVERIFY(messageOf<InputError>([&] { exported(plain, ModelFormat::Blif); }).endsWith("this model exports as c"));
  }

  void theCommandWritesAndCounts() {
    const Path folder = scratchFolder();
    randomRule(3, Boundary::Zero, 1).toFile().write(folder / "m.safetensors");
    Cli written(
        {"export", (folder / "m.safetensors").c_str(), "--format", "BLIF", "--out", (folder / "m.blif").c_str()});
    QCOMPARE(written.status(), 0);
    QVERIFY(written.out.startsWith("97 gates, ") && readFile(folder / "m.blif").ends_with(".end\n"));
    QCOMPARE(
        Cli({"export", (folder / "m.safetensors").c_str(), "--format", "vhdl", "--out", (folder / "m.vhd").c_str()})
            .status(),
        2);
  }
};

KILN_SUITE(ExportTest);

}  // namespace kiln::test

#include "export_test.moc"
