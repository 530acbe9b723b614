#include <QLocale>

#include <clocale>

#include "engine/tensor/ops.h"
#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/plain.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"
#include "tests/ui/driver.h"

namespace kiln::test {

class LocaleTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase() {
    const Path folder = scratchFolder();
    QCOMPARE(Process("localedef", {"-i", "de_DE", "-f", "UTF-8", (folder / "de_DE.UTF-8").c_str()}).status(), 0);
    qputenv("LOCPATH", folder.c_str());
    qputenv("LC_ALL", "de_DE.UTF-8");
    QVERIFY(std::setlocale(LC_ALL, ""));
    QLocale::setDefault(QLocale("de_DE"));
    QCOMPARE(std::to_string(0.5), "0,500000");
  }

  void cleanupTestCase() {
    qunsetenv("LC_ALL");
    std::setlocale(LC_ALL, "C.UTF-8");
    QLocale::setDefault(QLocale::c());
  }

  void filesKeepTheirDecimalPoints() {
    const Path file =
        writeScratchFile("Versuch 一.toml",
                         toToml(overridden(smallCheckerboard(), {"train.rate=0.05", "train.iterations=30"}, ""), "."));
    const RunFolder byCommand(scratchFolder() / "Lauf 一");
    QCOMPARE(Cli({"train", file.c_str(), "--out", byCommand.path().c_str()}).status(), 0);

    Driver driver;
    driver.drop(file);
    driver.trigger("train");
    AWAIT(driver.run().state() == ui::RunController::State::Ended);
    for (const RunFolder& run : {byCommand, RunFolder(driver.run().folder())}) {
      VERIFY_CONTAINS(readFile(run.experimentFile()).c_str(), "rate = 0.05\n");
      VERIFY_CONTAINS(readFile(run.metricsFile()).c_str(), ",0.05,");
      QCOMPARE(run.readSummary().iterations, 30);
    }
    AWAIT(driver.find<ui::FigureView>("loss")->figure());
    const QRegularExpression row("\n1,[0-9]+\\.[0-9]+,");
    QVERIFY(row.match(driver.exportFigure("loss", 3, scratchFolder() / "loss.csv")).hasMatch());
  }

  void shadersStillCompile() {
    Random random(1);
    const Tensor signal = constant(randomArray({3, 210, 2}, random));
    VERIFY_CLOSE(newDevice(deviceNames().back()).eval(fft(signal)), Plain(newDevice("cpu").eval(fft(signal))), 1e-4);
  }
};

KILN_SUITE(LocaleTest);

}  // namespace kiln::test

#include "locale_test.moc"
