#include <QLabel>
#include <QPushButton>

#include "engine/io/npy.h"
#include "engine/io/pattern.h"
#include "tests/support/plain.h"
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
            << (arguments[0] == "export" ? "--threads=1" : "--device=cpu") << "--out" << out.c_str());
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
      for (const char* place : {"noticeText", "playError", "spectrumError"}) {
        if (const QLabel* label = driver.find<QLabel>(place); label->isVisible()) outcome.message = label->text();
      }
      if (driver.reviewed() && !driver.window.document().review().problems.empty())
        outcome.message = driver.window.document().review().problems[0].message.c_str();
      return !outcome.message.isEmpty() || (driver.reviewed() && !(outcome.result = result(driver)).empty());
    };
    if (!QTest::qWaitFor(settled, 60'000)) outcome.message = "nothing happened";
    return outcome;
  };
}

/// Accepts the import dialog as it comes up. Returns its text if that cannot be done.
QString importInto(Driver& driver, const Path& file) {
  driver.click("edit.network");
  QString refusal = "no dialog opened";
  Driver::onNextDialog([&](QWidget* dialog) {
    auto* accept = dialog->findChild<QPushButton*>("importAccept");
    const auto settled = [&] {
      refusal.clear();
      for (const QLabel* label : dialog->findChildren<QLabel*>()) refusal += label->text();
      return accept->isEnabled() || refusal.contains("cannot be used yet");
    };
    if (QTest::qWaitFor(settled, 60'000) && accept->isEnabled()) {
      refusal.clear();
      accept->click();
    } else {
      dialog->close();
    }
  });
  driver.window.open(file.c_str());
  return QTest::qWaitFor([&] { return driver.reviewed(); }, 60'000) ? refusal : "it was never reviewed";
}

Outcome imported(const Path& file) {
  Driver driver;
  if (const QString refusal = importInto(driver, file); !refusal.isEmpty()) return {"", refusal};
  const data::Dataset& dataset = *driver.window.document().review().material.data;
  return {dataset.schema.toJson() + bytesOf(dataset.train.encoded.values) + bytesOf(dataset.train.encoded.targets), ""};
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
      const BitPlanes& state = driver.window.play().world()->state.bits();
      return state.differences(BitPlanes(1, state.cells())) > 0 ? bytesOf(state.toFloats(1)) : "";
    };
    verifySamples(samplePatterns(), dropped(cells, [&](Driver& driver) { driver.playPaused(model); }));
  }

  void signalsAndSounds() {
    for (const std::vector<Sample>& samples : {sampleSignals(), sampleSounds()}) {
      verifySamples(samples, command({"spectrum", "FILE"}, "out.csv"));
      verifySamples(samples, dropped(waveform, [](Driver& driver) { driver.showTab(ui::SpectrumTab); }));
    }
  }

  void dataToLearnFrom() {
    for (const std::vector<Sample>& samples :
         {sampleTables(), sampleBareTables(), sampleSeries(), sampleRegressions(), sampleArrays()}) {
      verifySamples(samples, training({"network", "--set", "data.train=FILE"}));
      verifySamples(samples, imported);
    }
  }

  void aSoundHasItsOwnRate() {
    const Path file = writeScratchFile("fast.wav", shortSound(7000));
    VERIFY_CONTAINS(command({"spectrum", "FILE"}, "out.csv")(file).result.c_str(), "\n3000,");
    Driver driver;
    driver.drop(file);
    AWAIT(driver.figure<ui::Chart>("profile"));
    QCOMPARE(driver.figure<ui::Chart>("profile")->data().series[0].x[1], 1.0 / 7000);
  }

  void aFolderOfSounds() {
    const Path folder = scratchFolder();
    for (int index = 0; index < 12; ++index) {
      const Path file = folder / (index % 2 == 0 ? "low" : "high") / (std::to_string(index) + ".wav");
      std::filesystem::create_directories(file.parent_path());
      replaceFile(file, shortSound(8000));
    }
    VERIFY_CONTAINS(
        command({"train", "linoss", "--set", "data.train=FILE", "--set", "train.iterations=1"}, "run")(folder)
                .result.c_str() +
            8,
        R"([\"high\",\"low\"])");
    VERIFY_CONTAINS(imported(folder).result.c_str(), R"(["high","low"])");
  }

  void testLabelsAreMatchedByName() {
    const Path folder = scratchFolder();
    replaceFile(folder / "a_TRAIN.ts", sampleSeries()[0].content);
    replaceFile(folder / "a_TEST.ts", "@classLabel true down up\n@data\n1,3:up\n");
    Driver driver;
    QVERIFY(importInto(driver, folder / "a_TRAIN.ts").isEmpty());
    const data::Dataset& dataset = *driver.window.document().review().material.data;
    QCOMPARE(dataset.schema.classes.at(static_cast<size_t>(dataset.test.encoded.targets.at(0))), "up");

    const Reading train = training(
        {"network", "--set", "data.train=" + QString((folder / "a_TRAIN.ts").c_str()), "--set", "data.test=FILE"});
    verifySamples({{"clean.ts", "@classLabel true up down\n@data\n1,3:up\n"},
                   {"turned.ts", readFile(folder / "a_TEST.ts")},
                   {"third.ts", "@classLabel true left\n@data\n1,3:left\n", "left"}},
                  train);
  }

  void arraysAreImportedWithTheirLabels() {
    const Path folder = scratchFolder();
    Random random(1);
    for (const std::string part : {"train", "test"}) {
      writeNpy(folder / ("X_" + part + ".npy"), StoredTensor::of(randomArray({10, 6, 2}, random)));
      writeNpy(folder / ("y_" + part + ".npy"), StoredTensor::of(Array::ofInts({10}, {0, 1, 0, 1, 0, 1, 0, 1, 0, 1})));
    }
    Driver driver;
    QCOMPARE(importInto(driver, folder / "X_train.npy"), "");
    QCOMPARE(driver.window.document().review().material.data->test.count(), 10);
  }

  void whatWouldNotFitInMemoryIsRefused() {
    const std::vector<Sample> samples{
        sampleExperiments()[0], {"huge.toml", "[task]\nwidth = 4096\nheight = 4096\nsteps = 5000\n", "would take"}};
    verifySamples(samples, training({"FILE"}));
    verifySamples(samples, dropped([](Driver& driver) { return toToml(driver.experiment(), "."); }));
  }

  void modelsThatLearnFromData() {
    const Path run = scratchFolder();
    const Path table = writeScratchFile("table.csv", sampleTables()[0].content);
    QCOMPARE(Cli({"train", "network", "--set", QString("data.train=") + table.c_str(), "--set", "train.iterations=1",
                  "--device", "cpu", "--out", run.c_str()})
                 .status(),
             0);
    const auto changed = [&](const std::function<void(TensorFile&)>& change) {
      TensorFile file = TensorFile::read(run / "model.safetensors");
      change(file);
      file.write(run / "changed");
      return readFile(run / "changed");
    };
    const std::string clean = readFile(run / "model.safetensors");
    verifySamples(
        {{"clean.safetensors", clean},
         {"cut.safetensors", clean.substr(0, clean.size() - 1), "is cut short"},
         {"nan.safetensors",
          changed([](TensorFile& file) { file.tensors["layers.0.bias"].bytes.replace(0, 4, 4, '\xff'); }), "NaN"},
         {"shape.safetensors", changed([](TensorFile& file) { file.tensors["layers.0.bias"].shape.push_back(1); }),
          "has the shape"},
         {"newer.safetensors", changed([](TensorFile& file) { file.metadata["format"] = "2"; }), "from a newer Kiln"}},
        command({"predict", "FILE", table.c_str()}, "out.csv"));
  }

  void experiments() {
    verifySamples(sampleExperiments(), training({"FILE"}));
    verifySamples(sampleExperiments(), dropped([](Driver& driver) { return toToml(driver.experiment(), "."); }));
  }

  void models() {
    verifySamples(sampleModels(), command({"export", "FILE", "--format", "blif"}, "out.blif"));
    verifySamples(sampleModels(), dropped([](Driver& driver) {
                    const auto& world = driver.window.play().world();
                    return world ? bytesOf(dynamic_cast<const logic_ca::Rule&>(*world->rule).logits.floats()) : "";
                  }));
  }
};

KILN_SUITE(UserFilesTest);

}  // namespace kiln::test

#include "user_files_test.moc"
