#include "ui/workspaces/design/import_dialog.h"

#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QListWidget>
#include <QTabBar>
#include <QTableWidget>

#include "tests/support/logs.h"
#include "tests/support/suite.h"
#include "ui/widgets/widgets.h"

namespace kiln::test {
namespace {

struct ShownImport {
  explicit ShownImport(const Path& file) : dialog(blankExperiment(), file.c_str(), nullptr) {
    dialog.show();
    settle();
  }

  template <class Widget>
  Widget& find(const char* name) {
    return *dialog.findChild<Widget*>(name);
  }
  void settle() { QTRY_VERIFY_WITH_TIMEOUT(find<ui::Tile>("importOutcome").headline() != "Reading…", 60'000); }
  QString outcome() { return find<ui::Tile>("importOutcome").detail(); }
  bool isReady() { return find<QPushButton>("importAccept").isEnabled(); }
  QString heading(int column) { return find<QTableWidget>("importTable").horizontalHeaderItem(column)->text(); }

  void choose(const char* key, const char* choice) {
    auto& box = find<QComboBox>(key);
    box.setCurrentIndex(box.findData(choice));
    Q_EMIT box.activated(box.currentIndex());
    settle();
  }
  void setNumber(const char* key, double value) {
    find<QDoubleSpinBox>(key).setValue(value);
    settle();
  }
  void type(const char* key, const QString& text) {
    QTest::keyClicks(&find<QLineEdit>(key), text);
    QTest::keyClick(&find<QLineEdit>(key), Qt::Key_Return);
    settle();
  }
  void tick(int column, Qt::CheckState state) {
    find<QListWidget>("importColumns").item(column)->setCheckState(state);
    settle();
  }

  ui::ImportDialog dialog;
};

}  // namespace

class ImportDialogTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aRawLogBecomesWindowsThatCanBeChanged() {
    ShownImport shown(writeScratchFile("walk.csv", MotionLog().text()));
    QVERIFY(shown.isReady());
    VERIFY_CONTAINS(shown.outcome(), "doing (3 classes) from 100 steps in 6 channels");
    VERIFY_CONTAINS(shown.find<QComboBox>("importModel").currentText(), "LinOSS");
    QCOMPARE(shown.heading(0), "time_ms\ntime");
    QCOMPARE(shown.heading(1), "doing\ntarget");
    QCOMPARE(shown.find<QDoubleSpinBox>("data.sample_rate").text(), "Auto: 50 Hz");
    QCOMPARE(shown.find<QComboBox>("data.time_unit").currentText(), "Auto: milliseconds");
    VERIFY_CONTAINS(shown.find<QListWidget>("importNotes").item(0)->text(), "headings on line 1");
    QVERIFY(shown.dialog.minimumSizeHint().width() <= 940 && shown.dialog.minimumSizeHint().height() <= 500);
    QCOMPARE(shown.dialog.size(), QSize(940, 500));

    shown.setNumber("data.length", 40);
    VERIFY_CONTAINS(shown.outcome(), "from 40 steps");
    shown.choose("data.split", "file");
    QVERIFY(!shown.isReady());
    VERIFY_CONTAINS(shown.outcome(), "no file can be held out");
    shown.choose("data.split", "time");
    QVERIFY(shown.isReady());
    QCOMPARE(shown.dialog.experiment().data.length, 40);
    QCOMPARE(shown.dialog.experiment().data.split, data::Split::Time);
  }

  void anAmbiguousFileIsSettledInItsTab() {
    std::string text;
    for (int row = 0; row < 60; ++row) text += std::to_string(row * 7 % 5) + ",25\n";
    ShownImport shown(writeScratchFile("level.txt", text));
    QVERIFY(!shown.isReady());
    VERIFY_CONTAINS(shown.outcome(), "could be one number or two");
    QVERIFY(shown.find<QComboBox>("data.separator").isVisible());
    QCOMPARE(shown.find<QTableWidget>("importTable").item(1, 0)->text(), "2,25");
    shown.choose("data.separator", "none");
    QVERIFY(shown.isReady());
    QCOMPARE(shown.find<QTableWidget>("importTable").item(1, 0)->text(), "2.25");
  }

  void theLayoutAndTheRolesCanBeOverruled() {
    ShownImport shown(ordinaryFile("tables/shuffled_index.csv"));
    QCOMPARE(shown.heading(0), "1\nleft out");
    shown.tick(0, Qt::Checked);
    shown.tick(1, Qt::Unchecked);
    QCOMPARE(shown.heading(0), "1\ninput");
    QCOMPARE(shown.heading(1), "width\nleft out");
    shown.setNumber("data.first_row", 3);
    QCOMPARE(shown.find<QTableWidget>("importTable").verticalHeaderItem(0)->text(), "3");
    shown.type("data.gaps", "13.7");
    QCOMPARE(shown.find<QTableWidget>("importTable").item(0, 2)->text(), "");
    const data::Settings settings = shown.dialog.experiment().data;
    QCOMPARE(settings.keep, "1");
    QCOMPARE(settings.ignore, "width");
    QCOMPARE(settings.reading.table.firstRow, 3);
    QCOMPARE(settings.reading.table.gaps, "13.7");
  }
};

KILN_SUITE(ImportDialogTest);

}  // namespace kiln::test

#include "import_dialog_test.moc"
