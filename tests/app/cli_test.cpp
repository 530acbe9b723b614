#include <QCoreApplication>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

#include "engine/experiment/presets.h"
#include "engine/io/cell_pictures.h"
#include "engine/io/npy.h"
#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/plain.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

namespace kiln::test {

class CliTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aLivingPictureIsSimulatedFromItsSeed() {
    const QString run = (scratchFolder() / "living").c_str();
    const Path picture = scratchFolder() / "living.cells";
    QCOMPARE(Cli({"train", "logic_picture", "--out", run, "--device", "cpu", "--set", "task.target=", "--set",
                  "task.pixels=#.#\n.##\n#..", "--set", "task.width=3", "--set", "task.height=3"})
                 .status(),
             0);
    QCOMPARE(Cli({"simulate", run, "--steps", "50", "--out", picture.c_str()}).status(), 0);
    VERIFY_CONTAINS(QString::fromStdString(readFile(picture, 1000)), "O.O\n.OO\nO");
    QCOMPARE(Cli({"simulate", run, "--soft", "--out", (scratchFolder() / "soft.npy").c_str()}).status(), 2);
  }
  void trainThenSimulate() {
    const RunFolder run(scratchFolder() / "a run");
    Cli train({"train", smallFile(), "--out", run.path().c_str(), "--device", "cpu", "--threads", "3"});
    QCOMPARE(train.status(), 0);
    QVERIFY(train.out.startsWith("solved after"));
    VERIFY_CONTAINS(train.errors, "best wrong 0");
    VERIFY_CONTAINS(run.readSummary().device.c_str(), "3 threads");
    QVERIFY(readFile(run.metricsFile()).starts_with("iteration,seconds,loss,"));

    const Path start = scratchFolder() / "start.npy";
    const Path out = start.parent_path() / "out.npy";
    writeNpy(start, StoredTensor::ofBytes(Array({DType::F32, {2, 4, 4}})));
    const QStringList simulate{"simulate", run.modelFile().c_str(), "--start", start.c_str(), "--size", "6x6", "--out",
                               out.c_str()};
    for (const QStringList& more : {QStringList{}, {"--soft", "--device", deviceNames().back()}}) {
      QCOMPARE(Cli(simulate + more).status(), 0);
      const Plain state(readNpy(out).to(DType::F32));
      QCOMPARE(state.shape, (Shape{6, 6, 4}));
      for (int cell = 0; cell < 36; ++cell) QCOMPARE(std::round(state[{cell / 6, cell % 6, 0}]), (cell / 6 + cell) % 2);
    }
    for (const char* name : {"last.rle", "last.cells", "last.png", "all.gif"}) {
      const Path file = start.parent_path() / name;
      QCOMPARE(Cli({"simulate", run.path().c_str(), "--start", writeScratchFile("dot.cells", "O").c_str(), "--size",
                    "6x6", "--out", file.c_str()})
                   .status(),
               0);
      // A GIF reads as its first frame, in which the one live cell is a square of 64 pixels.
      QCOMPARE(std::ranges::count(readCells(file, 1).floats(), 1.F), file.extension() == ".gif" ? 64 * 64 : 18);
    }
    writeNpy(start, StoredTensor::of(Array({DType::F32, {6, 6, 3}})));
    Cli wrongChannels(simulate);
    QCOMPARE(wrongChannels.status(), 2);
    VERIFY_CONTAINS(wrongChannels.errors, "the model needs [height, width, 4]");
  }

  void aSignalLeavesARunThatResumes() {
    const RunFolder run(scratchFolder());
    Cli train({"train", smallFile(), "--out", run.path().c_str(), "--device", "cpu", "--set",
               "train.iterations=99999999", "--set", "train.stop_when_solved=false"});
    QTRY_VERIFY_WITH_TIMEOUT(std::filesystem::exists(run.summaryFile()) && run.readSummary().iterations > 0, 60'000);
    train.process.terminate();
    QCOMPARE(train.status(), 1);
    QCOMPARE(run.readSummary().status, RunStatus::Interrupted);
    const int total = run.readSummary().iterations + 7;
    QCOMPARE(Cli({"resume", run.path().c_str(), "--set", QString("train.iterations=%1").arg(total)}).status(), 0);
    QCOMPARE(std::ranges::count(readFile(run.metricsFile()), '\n'), total + 1);
  }

  void badInputExitsWithTwo() {
    const Path out = scratchFolder() / "never";
    Cli wrong({"train", writeScratchFile("bad.toml", "[train]\nrate = -1\nsed = 1\n").c_str(), "--out", out.c_str()});
    QCOMPARE(wrong.status(), 2);
    VERIFY_CONTAINS(wrong.errors, "bad.toml:2: train.rate: must be a number");
    VERIFY_CONTAINS(wrong.errors, "bad.toml:3: train.sed: unknown key; did you mean train.seed?");
    QVERIFY(!std::filesystem::exists(out));
    for (const QStringList& arguments : {QStringList{},
                                         {"train"},
                                         {"bench", "nothing"},
                                         {"resume", out.c_str()},
                                         {"bench", "life", "--device", "tpu"},
                                         {"devices", "--threads", "0"}}) {
      QCOMPARE(Cli(arguments).status(), 2);
    }
    QCOMPARE(Cli({"train", smallFile(), "--out", out.c_str(), "--set", "train.rate=1000"}).status(), 1);
  }

  void spectrumWritesFrequencyAndAmplitude() {
    const Path table = writeScratchFile("wave.csv", "t,other,x\n0,5,1\n0.5,5,0\n1,5,-1\n1.5,5,0\n");
    const Path out = table.parent_path() / "out.csv";
    QCOMPARE(Cli({"spectrum", table.c_str(), "--out", out.c_str()}).status(), 0);
    QCOMPARE(readFile(out), "frequency,amplitude\n0,0\n0.5,1\n1,0\n");
    QCOMPARE(Cli({"spectrum", table.c_str(), "--out", out.c_str(), "--column", "Other", "--rate", "8"}).status(), 0);
    QCOMPARE(readFile(out), "frequency,amplitude\n0,5\n2,0\n4,0\n");
    QCOMPARE(Cli({"spectrum", table.c_str(), "--out", out.c_str(), "--column", "y"}).status(), 2);
  }

  void predictWritesLabelsAsTheyWereSpelled() {
    std::string table = "kind;a;b\n";
    for (int i = 0; i < 40; ++i) table += (i % 2 == 0 ? "Große Zahl;9," : "=klein;1,") + std::to_string(i) + ";7\n";
    const Path run = scratchFolder();
    Cli train({"train", presetFile("network").c_str(), "--out", run.c_str(), "--set", "train.iterations=200", "--set",
               "data.target=kind", "--set", ("data.train=" + writeScratchFile("numbers.csv", table).string()).c_str()});
    QCOMPARE(train.status(), 0);
    VERIFY_CONTAINS(train.out, "test_accuracy 1\n");
    const Path out = scratchFolder() / "out.csv";
    QCOMPARE(
        Cli({"predict", run.c_str(), writeScratchFile("new.csv", "b,a\n7,1.5\n7,9.5\n").c_str(), "--out", out.c_str()})
            .status(),
        0);
    const QStringList lines = QString::fromStdString(readFile(out)).split('\n');
    QCOMPARE(lines[0], "case,prediction,p_=klein,p_Große Zahl");
    QVERIFY(lines[1].startsWith("1,'=klein,") && lines[2].startsWith("2,Große Zahl,"));
    Cli lacking({"predict", run.c_str(), writeScratchFile("new.csv", "b,c\n7,1.5\n").c_str(), "--out", out.c_str()});
    QCOMPARE(lacking.status(), 2);
    VERIFY_CONTAINS(lacking.errors, "there is no column \"a\"");
  }

  void sweepPrintsAndStoresItsTable() {
    const Path folder = scratchFolder();
    const QStringList arguments{"sweep", smallFile(),    "--seeds",  "1..2", "--vary", "train.iterations=3,4",
                                "--out", folder.c_str(), "--device", "cpu"};
    Cli first(arguments);
    QCOMPARE(first.status(), 0);
    VERIFY_CONTAINS(first.errors, "[4/4]");
    VERIFY_CONTAINS(readFile(folder / "table.csv").c_str(), "\ntrain.iterations=4,2,0,0,");
    Cli again(arguments);
    QCOMPARE(again.status(), 0);
    QCOMPARE(again.errors, "");
    QCOMPARE(again.out, first.out);
  }

  void slurmGetsAScriptThatRunsWhatIsMissing() {
    const Path stand = writeScratchFile(
        "sbatch", "#!/bin/sh\necho \"$@\"\nfor last; do :; done\nSLURM_ARRAY_TASK_ID=1 sh \"$last\"\n");
    std::filesystem::permissions(stand, std::filesystem::perms::owner_all);
    const Path folder = scratchFolder() / "it's $HOME; a sweep";
    const QStringList arguments{"sweep",   smallFile(),    "--seeds",  "1..3", "--set",   "train.iterations=2",
                                "--out",   folder.c_str(), "--device", "cpu",  "--slurm", "--",
                                "--time=5"};
    for (const auto& [tasks, seed] :
         {std::pair{"--array=0-2 --time=5", "seed-2"}, {"--array=0-1 --time=5", "seed-3"}}) {
      Cli submit(arguments, {{"PATH", stand.parent_path().c_str() + (":" + qEnvironmentVariable("PATH"))}});
      QCOMPARE(submit.status(), 0);
      VERIFY_CONTAINS(submit.out, tasks);
      QCOMPARE(RunFolder(folder / "small" / seed).readSummary().status, RunStatus::Finished);
    }
    Cli without(arguments, {{"PATH", "/nowhere"}});
    QCOMPARE(without.status(), 2);
    VERIFY_CONTAINS(without.errors, "cannot run sbatch");
  }

  void benchPrintsJson() {
    Cli bench({"bench", "life", "--json", "--device", "cpu"});
    QCOMPARE(bench.status(), 0);
    const QJsonObject line = QJsonDocument::fromJson(bench.out.toUtf8()).object();
    QCOMPARE(line["shape"].toString(), "life");
    QVERIFY(line["device"].toString().startsWith("CPU") && line["ms_per_step"].toDouble() > 0);
  }

  void withoutVulkanTheCpuStillWorks() {
    const QString brokenLoader = writeScratchFile("libvulkan.so.1", "not a library").parent_path().c_str();
    const std::vector<std::pair<std::map<QString, QString>, QString>> machines{
        {{{"VK_ICD_FILENAMES", "/none.json"}, {"VK_DRIVER_FILES", "/none.json"}}, "no Vulkan 1.1 driver"},
        {{{"LD_LIBRARY_PATH", brokenLoader + ":" + qEnvironmentVariable("LD_LIBRARY_PATH")}},
         "libvulkan.so.1, is not installed"}};
    for (const auto& [variables, reason] : machines) {
      const QStringList train{
          "train", smallFile(), "--set", "train.iterations=2", "--out", (scratchFolder() / "run").c_str()};
      Cli asked(train + QStringList{"--device", "vulkan"}, variables);
      QCOMPARE(asked.status(), 2);
      VERIFY_CONTAINS(asked.errors, KILN_WITH_VULKAN ? reason : "no Vulkan support");
      Cli small(train, variables);
      QCOMPARE(small.status(), 0);
      VERIFY_CONTAINS(small.errors, "Device: CPU, because the work is too small for a GPU");
      Cli large({"train", "checkerboard", "--set", "train.iterations=1", "--set", "train.batch=64", "--out",
                 scratchFolder().c_str()},
                variables);
      QCOMPARE(large.status(), 0);
      VERIFY_CONTAINS(large.errors, "Device: CPU");
      VERIFY_CONTAINS(large.errors, KILN_WITH_VULKAN ? reason : "no Vulkan support");
    }
  }
};

KILN_SUITE(CliTest);

}  // namespace kiln::test

#include "cli_test.moc"
