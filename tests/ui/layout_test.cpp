#include <QScreen>
#include <QThreadPool>

#include "engine/experiment/presets.h"
#include "tests/support/devices.h"
#include "tests/support/pictures.h"
#include "tests/support/suite.h"
#include "tests/ui/driver.h"
#include "ui/widgets/widgets.h"

namespace kiln::test {
namespace {

bool lacksRoom(const QWidget& widget) {
  if (const auto* label = qobject_cast<const QLabel*>(&widget); label && !dynamic_cast<const ui::LineLabel*>(label))
    return label->wordWrap() ? label->heightForWidth(label->width()) > label->height()
                             : label->sizeHint().width() > label->width();
  if (const auto* box = qobject_cast<const QComboBox*>(&widget))
    return box->fontMetrics().horizontalAdvance(box->currentText()) + 24 > box->width();
  const auto* button = qobject_cast<const QAbstractButton*>(&widget);
  return button && !button->text().isEmpty() && button->sizeHint().width() > button->width() + 8;
}

/// Widgets that reach past their parent, lie over a sibling, or are too small for their text.
QStringList faultsBelow(const QWidget& parent) {
  const bool scrolls = parent.parentWidget() && parent.parentWidget()->inherits("QAbstractScrollArea");
  QStringList faults;
  QList<QRect> taken;
  for (const QWidget* child : parent.findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
    if (!child->isVisible() || child->isWindow() || parent.inherits("QHeaderView") || parent.inherits("QTabBar"))
      continue;
    const QString name =
        QString("%1 %2 '%3'")
            .arg(child->metaObject()->className(), child->objectName(), child->property("text").toString());
    const QRect place = child->geometry();
    if (scrolls ? place.width() > parent.width() : !parent.rect().contains(place)) faults << name + " is cut off";
    if (std::ranges::any_of(taken, [&](const QRect& other) { return other.intersects(place); }))
      faults << name + " overlaps";
    if (lacksRoom(*child)) faults << name + " lacks room";
    taken << place;
    faults << faultsBelow(*child);
  }
  return faults;
}

void settle() {
  for (int round = 0; round < 3; ++round) {
    QTest::qWait(40);
    QThreadPool::globalInstance()->waitForDone();
  }
  QTest::qWait(20);
}

/// With KILN_TEST_SHOTS set to a folder, each view is saved there too.
void checkView(Driver& driver, const QString& name) {
  settle();
  if (const QString folder = qEnvironmentVariable("KILN_TEST_SHOTS"); !folder.isEmpty()) {
    QTest::qWait(500);
    settle();
    driver.window.grab().save(QString("%1/%2.png").arg(folder, name));
  }
  const QStringList faults = faultsBelow(driver.window);
  QVERIFY2(faults.isEmpty(), qPrintable(name + ": " + faults.join("; ")));
}

void checkWorkspaces(Driver& driver, const QString& name) {
  const auto* tabs = driver.find<QTabBar>("workspaces");
  auto* inner = driver.find<QTabBar>("inspectTabs");
  for (int tab = 0; tab < tabs->count(); ++tab) {
    if (!tabs->isTabEnabled(tab)) continue;
    driver.showTab(static_cast<ui::Tab>(tab));
    for (int page = 0; page < (tab == ui::InspectTab ? inner->count() : 1); ++page) {
      if (tab == ui::InspectTab && !inner->isTabVisible(page)) continue;
      if (tab == ui::InspectTab) inner->setCurrentIndex(page);
      checkView(driver, QString("%1-%2%3").arg(name).arg(tab).arg(page));
    }
  }
}

}  // namespace

class LayoutTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void nothingIsClippedOrOverlaps_data() {
    QTest::addColumn<QString>("preset");
    for (const char* preset : {"logic_picture", "life", "neural_picture", "linoss", "mnist"})
      QTest::newRow(preset) << preset;
  }

  void nothingIsClippedOrOverlaps() {
    QFETCH(const QString, preset);
    Driver driver;
    driver.drop(presetFile(preset.toStdString()));
    if (preset == "mnist") driver.drop(writeIdxPictures(scratchFolder(), "train", linePictures(300)));
    driver.type("train.iterations", preset == "neural_picture" ? "4" : "200");
    driver.trigger("train");
    AWAIT(driver.hasEnded());
    if (preset == "neural_picture") {
      checkWorkspaces(driver, "untrained");
      Driver::answer(QMessageBox::Discard);
      driver.drop(galleryFile("fish"));
      AWAIT(driver.run().state() == ui::RunController::State::ModelFile);
    }
    for (const QSize size : {QSize(960, 540), QSize(1280, 720)}) {
      driver.window.showNormal();
      driver.window.resize(size);
      for (int theme = 0; theme < 2; ++theme) {
        checkWorkspaces(
            driver,
            QString("%1-%2-%3").arg(preset).arg(size.width()).arg(ui::Colours::current().dark ? "dark" : "light"));
        QCOMPARE(driver.window.size(), size);
        driver.trigger("dark");
      }
    }
  }

  void theFirstWindowFitsTheScreenAndItsControlsHaveNames() {
    const ui::MainWindow window(
        {[] { return DeviceSurvey(); }, [](const std::string& /*name*/, int /*threads*/) { return newDevice("cpu"); }});
    QCOMPARE(window.size().boundedTo(window.screen()->availableSize()), window.size());
    for (const QWidget* widget : window.findChildren<QWidget*>()) {
      const bool isControl = widget->inherits("QComboBox") || widget->inherits("QSlider") ||
                             widget->inherits("QAbstractSpinBox") || widget->inherits("kiln::ui::FigureView");
      QVERIFY2(!isControl || (!widget->accessibleName().isEmpty() && (widget->focusPolicy() & Qt::TabFocus) != 0),
               qPrintable(widget->objectName()));
    }
  }
};

KILN_SUITE(LayoutTest);

}  // namespace kiln::test

#include "layout_test.moc"
