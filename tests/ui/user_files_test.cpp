#include <QLabel>
#include <QPushButton>

#include "engine/io/pattern.h"
#include "tests/support/process.h"
#include "tests/support/rules.h"
#include "tests/support/suite.h"
#include "tests/ui/driver.h"
#include "tests/ui/sample_files.h"
#include "ui/plots/chart.h"

namespace kiln::test {
namespace {

/// What came of a file: its content in some form, or else a message.
struct Outcome {
  std::string result;
  QString message;
};

using Reading = std::function<Outcome(const Path&)>;

void verifySamples(const std::vector<Sample>& samples, const Reading& read) {
  std::string clean;
  for (const Sample& sample : samples) {
    const Outcome outcome = read(writeScratchFile(sample.name, sample.content));
    if (clean.empty()) clean = outcome.result;
    const bool right =
        sample.refusal.empty()
            ? !clean.empty() && outcome.result == clean
            : outcome.result.empty() && outcome.message.contains(sample.refusal.c_str(), Qt::CaseInsensitive);
    QVERIFY2(right,
             qPrintable(QString::fromStdString(sample.name + ": " + outcome.result.substr(0, 200)) + outcome.message));
  }
}

/// Runs kiln-cli with the file in place of FILE, and takes what it wrote.
Reading command(const QStringList& arguments, const std::string& output) {
  return [=](const Path& file) -> Outcome {
    const Path out = scratchFolder() / output;
    Cli cli(QStringList(arguments).replaceInStrings("FILE", file.c_str())
            << "--device" << "cpu" << "--out" << out.c_str());
    if (const int status = cli.status(); status != 0)
      return {"", status == 2 && !exists(out) ? cli.errors : "it failed badly"};
    return {readFile(is_directory(out) ? out / "checkpoint.safetensors" : out), ""};
  };
}

/// The same for training, whose result is its state after one step.
Reading training(const QStringList& arguments) {
  return [=](const Path& file) -> Outcome {
    Outcome outcome = command(QStringList{"train", "--set", "train.iterations=1"} + arguments, "run")(file);
    if (outcome.result.empty()) return outcome;
    std::string values;
    for (const auto& [name, tensor] : TensorFile::read(writeScratchFile("checkpoint", outcome.result)).tensors)
      values += tensor.bytes;
    return {values, ""};
  };
}

std::string bytesOf(const auto& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Drops the file on a new window, and waits for `result` to give something or for a complaint.
Reading dropped(const std::function<std::string(Driver&)>& result, const std::function<void(Driver&)>& prepare = {}) {
  return [=](const Path& file) {
    Driver driver;
    if (prepare) prepare(driver);
    Outcome outcome;
    driver.drop(file);
    const auto settled = [&] {
      const QLabel* notice = driver.find<QLabel>("noticeText");
      if (notice->isVisible()) outcome.message = notice->text();
      if (driver.reviewed() && !driver.window.document().review().problems.empty())
        outcome.message = driver.window.document().review().problems[0].message.c_str();
      return !outcome.message.isEmpty() || (driver.reviewed() && !(outcome.result = result(driver)).empty());
    };
    if (!QTest::qWaitFor(settled, 60'000)) outcome.message = "nothing happened";
    return outcome;
  };
}

Outcome imported(const Path& file) {
  Driver driver;
  driver.click("edit.network");
  Outcome outcome{"", "no dialog opened"};
  bool accepted = false;
  Driver::onNextDialog([&](QWidget* dialog) {
    auto* accept = dialog->findChild<QPushButton*>("importAccept");
    const auto settled = [&] {
      outcome.message.clear();
      for (const QLabel* label : dialog->findChildren<QLabel*>()) outcome.message += label->text();
      return accept->isEnabled() || outcome.message.contains(file.filename().c_str() + QString(":"));
    };
    accepted = QTest::qWaitFor(settled, 60'000) && accept->isEnabled();
    if (accepted)
      accept->click();
    else
      dialog->close();
  });
  driver.window.open(file.c_str());
  if (accepted && QTest::qWaitFor([&] { return driver.reviewed(); }, 60'000)) {
    const data::Dataset& dataset = *driver.window.document().review().data;
    outcome.result =
        dataset.schema.toJson() + bytesOf(dataset.train.encoded.values) + bytesOf(dataset.train.encoded.targets);
  }
  return outcome;
}

std::string waveform(Driver& driver) {
  const auto* chart = driver.figure<ui::Chart>("profile");
  return chart ? bytesOf(chart->data().series[0].x) + bytesOf(chart->data().series[0].y) : "";
}

Path emptyWorldModel() {
  logic_ca::Rule rule = randomRule(2, Boundary::Zero, 1);
  rule.scene = {8, 8, "zero"};
  const Path file = scratchFolder() / "rule.safetensors";
  rule.toFile().write(file);
  return file;
}

}  // namespace

class UserFilesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void pictures() {
    verifySamples(samplePictures(), training({"growth", "--set", "task.steps=1", "--set", "train.scored_steps=1",
                                              "--set", "task.target=FILE"}));
    verifySamples(samplePictures(),
                  dropped([](Driver& driver) { return bytesOf(driver.window.document().review().target.floats()); }));
  }

  void patterns() {
    const Path model = emptyWorldModel();
    verifySamples(samplePatterns(),
                  command({"simulate", model.c_str(), "--start", "FILE", "--steps", "0"}, "out.cells"));
    const auto cells = [](Driver& driver) {
      const BitPlanes& state = driver.window.play().world()->hard;
      return state.differences(BitPlanes(1, state.cells())) > 0 ? bytesOf(state.toFloats(1)) : "";
    };
    verifySamples(samplePatterns(), dropped(cells, [&](Driver& driver) {
                    driver.drop(model);
                    AWAIT(driver.window.play().world());
                  }));
  }

  void signalsAndSounds() {
    for (const std::vector<Sample>& samples : {sampleSignals(), sampleSounds()}) {
      verifySamples(samples, command({"spectrum", "FILE"}, "out.csv"));
      verifySamples(samples, dropped(waveform));
    }
  }

  void dataToLearnFrom() {
    for (const std::vector<Sample>& samples : {sampleTables(), sampleSeries(), sampleArrays()}) {
      verifySamples(samples, training({"network", "--set", "data.train=FILE"}));
      verifySamples(samples, imported);
    }
  }

  void experiments() {
    verifySamples(sampleExperiments(), training({"FILE"}));
    verifySamples(sampleExperiments(), dropped([](Driver& driver) { return toToml(driver.experiment(), "."); }));
  }

  void models() {
    verifySamples(sampleModels(), command({"export", "FILE", "--format", "blif"}, "out.blif"));
    verifySamples(sampleModels(), dropped([](Driver& driver) {
                    return driver.window.play().world() ? bytesOf(driver.window.play().world()->rule->logits.floats())
                                                        : "";
                  }));
  }
};

KILN_SUITE(UserFilesTest);

}  // namespace kiln::test

#include "user_files_test.moc"
