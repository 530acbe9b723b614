#include <QCoreApplication>

#include "tests/support/process.h"
#include "tests/support/suite.h"
#include "tests/ui/driver.h"

namespace kiln::test {

/// Runs that Python trained from arrays and tables in memory.
class PythonRunTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void opensInTheWindow_data() {
    QTest::addColumn<QString>("arguments");
    QTest::newRow("picture") << "'logic_picture', {'task.target': np.eye(20), 'task.behaviour': 'stay'}";
    QTest::newRow("table") << "'network', {'data.train': {'size': np.sin(range(90)), 'kind': ['a', 'b', 'c'] * 30}, "
                              "'train.iterations': 20}";
  }

  void opensInTheWindow() {
    if (KILN_SANITIZED) QSKIP("Python cannot load a library that is built with sanitizers");
    QFETCH(QString, arguments);
    const Path folder = scratchFolder();
    Process python("/usr/bin/python3",
                   {"-B", "-c", "import kiln, numpy as np; print(kiln.train(" + arguments + ", out='run').iterations)"},
                   {{"PYTHONPATH", QCoreApplication::applicationDirPath() + "/../python"}}, folder);
    QVERIFY2(python.status() == 0, qPrintable(python.errors));

    Driver driver;
    driver.drop(folder / "run");
    AWAIT(driver.hasEnded() && driver.reviewed());
    QCOMPARE(driver.run().summary().iterations, python.out.trimmed().toInt());
    QVERIFY(check(driver.experiment()).empty());
    QCOMPARE(std::ssize(driver.run().metrics().column("loss")), driver.run().summary().iterations);
  }
};

KILN_SUITE(PythonRunTest);

}  // namespace kiln::test

#include "python_run_test.moc"
