#include <QComboBox>
#include <QLabel>
#include <QTabBar>
#include <QTest>

#include "tests/support/pictures.h"
#include "tests/support/suite.h"
#include "tests/ui/driver.h"
#include "ui/figures/grid_figure.h"
#include "ui/widgets/text_table.h"
#include "ui/workspaces/play/drawing_pad.h"

namespace kiln::test::picture_workbench {

using namespace ui;

class PictureWorkbenchTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aFolderOfPicturesLeadsToItsWrongCasesAPadAndVerilog() {
    const Path folder = scratchFolder();
    data::Cases test = linePictures(12, 3);
    test.labels[0] = "2";
    writePictureClasses(folder / "train", linePictures(150));
    writePictureClasses(folder / "test", test);
    Driver driver;
    driver.drop(folder);
    AWAIT(driver.reviewed() && driver.figure<GridFigure>("dataPreview"));
    QCOMPARE(driver.experiment().data.test, (folder / "test").string());
    driver.type("model.layers", "wired 600, groupsum 8");
    driver.type("train.iterations", "300");
    driver.trigger("train");
    AWAIT(driver.hasEnded());

    driver.showTab(PlayTab);
    const auto wrongPanels = [&] {
      const auto* sheet = driver.figure<GridFigure>("case");
      QStringList names;
      for (size_t at = 0; sheet && at < sheet->panels().size(); ++at) {
        if (sheet->panels()[at].isWrong) names << sheet->panels()[at].name;
      }
      return names;
    };
    AWAIT(wrongPanels() == QStringList{"2→0"});
    auto* sheet = driver.find<FigureView>("case");
    QTest::mouseClick(sheet, Qt::LeftButton, {},
                      driver.figure<GridFigure>("case")->placeOf(sheet->body(), 5).center().toPoint());
    QCOMPARE(driver.find<TextTable>("cases")->selectedRows(), std::vector<size_t>{5});

    auto* pad = driver.find<DrawingPad>("drawingPad");
    const QPoint middle = pad->sheet().center().toPoint();
    drag(pad, middle - QPoint(40, 30), middle + QPoint(30, -30));
    AWAIT(driver.find<QLabel>("padAnswer")->text().startsWith("0, at"));
    for (const Qt::Key key : {Qt::Key_Delete, Qt::Key_Space, Qt::Key_Down, Qt::Key_Down, Qt::Key_Down})
      QTest::keyClick(pad, key);
    AWAIT(driver.find<QLabel>("padAnswer")->text().startsWith("1, at"));

    driver.drop(writeScratchFile("mine.png", pngOf(test, 2, 4)));
    AWAIT(driver.find<QLabel>("caseNotes")->text().contains("Fitted 1 picture"));
    QCOMPARE(driver.figure<GridFigure>("case")->panels().at(0).name, "2");

    driver.showTab(InspectTab);
    driver.find<QTabBar>("inspectTabs")->setCurrentIndex(2);
    AWAIT(driver.figure<GridFigure>("secondSheet") && driver.figure<GridFigure>("firstSheet")->panels().size() == 3);

    Driver::saveNextAs(folder / "lines.v");
    driver.trigger("exportModel");
    AWAIT(isThere(folder / "lines.v"));
    VERIFY_CONTAINS(readFile(folder / "lines.v").c_str(), "12 pictures from the data");
  }
};

KILN_SUITE(PictureWorkbenchTest);

}  // namespace kiln::test::picture_workbench

#include "picture_workbench_test.moc"
