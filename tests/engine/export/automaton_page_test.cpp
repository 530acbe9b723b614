#include <QElapsedTimer>
#include <QTest>

#include "engine/base/system.h"
#include "engine/models/model_file.h"
#include "tests/support/browser.h"
#include "tests/support/devices.h"
#include "tests/support/exports.h"
#include "tests/support/rules.h"
#include "tests/support/suite.h"

namespace kiln::test::automaton_page {
namespace {

/// From a copy, since Chromium warns of a canvas that is read often.
const QString pixels = R"(((grid) => {
  const pen = new OffscreenCanvas(grid.width, grid.height).getContext('2d');
  pen.drawImage(grid, 0, 0);
  return pen.getImageData(0, 0, grid.width, grid.height).data;
})(element('grid')))";

Path galleryPage(const std::string& name) {
  return exportedFile(readModel(dataFolder() / "resources/gallery" / (name + ".safetensors")), ModelFormat::Html);
}

Path lifePage() { return exportedFile(readModel(storedRuleFile("life")), ModelFormat::Html); }

QString picture(Browser& browser) { return browser.evaluate(pixels + ".join()").toString(); }

/// The white cells of Life's grid of 64 by 64, each as "x,y".
QString liveCells(Browser& browser) {
  return browser
      .evaluate(QString("[...%1].flatMap((level, at) => at % 4 || !level ? [] : `${at / 4 % 64},${at >> 8}`).join(' ')")
                    .arg(pixels))
      .toString();
}

QPointF lifeCell(int x, int y) { return {(x + 0.5) / 64, (y + 0.5) / 64}; }

/// The red, green, blue and alpha of each cell, some steps after cell 17 of a grid of 9 by 5 was drawn on.
QString simulated(const logic_ca::Rule& rule, int steps) {
  Array start({DType::F32, {4, 1, 5, 9}});
  for (int channel = 0; channel < 4; ++channel) start.floats()[channel * 45 + 17] = 1;
  const Array state = rule.run(sharedDevice("cpu"), start, {steps});
  QStringList levels;
  for (int at = 0; at < 4 * 45; ++at) levels << (at % 4 == 3 || state.at(at % 4 * 45 + at / 4) > 0 ? "255" : "0");
  return levels.join(',');
}

logic_ca::Rule colourRule(Boundary boundary) {
  logic_ca::Rule rule = randomRule(4, boundary, 64);
  rule.scene = {9, 5, "zero"};
  rule.scoredChannels = 3;
  return rule;
}

}  // namespace

class AutomatonPageTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void itStepsAsTheEngineDoes() {
    for (const Boundary boundary : {Boundary::Zero, Boundary::Periodic}) {
      const Path page = exportedFile(colourRule(boundary).toFile(), ModelFormat::Html, "<i>a page");
      QVERIFY(std::filesystem::file_size(page) < 300'000);
      Browser browser(page);
      QCOMPARE(browser.textOf("title"), "<i>a page");
      for (const char* id : {"play", "reset", "drawing"}) browser.click(id);
      browser.click("grid", {8.5 / 9, 1.5 / 5});
      for (int step = 0; step < 3; ++step) browser.click("step");
      QCOMPARE(picture(browser), simulated(colourRule(boundary), 3));
      QCOMPARE(browser.problems(), QStringList());
    }
  }

  void itRunsInFirefox() {
    const logic_ca::Rule rule = colourRule(Boundary::Periodic);
    const std::string script = R"(
        await until(() => player.world.steps > 0);
        for (const id of ["play", "reset", "draw"]) element(id).click();
        for (const key of ["ArrowUp", ...Array(4).fill("ArrowRight"), " "])
          element("grid").dispatchEvent(new KeyboardEvent("keydown", { key }));
        for (let step = 0; step < 3; ++step) element("step").click();
        return )";
    QCOMPARE(resultInFirefox(exportedFile(rule.toFile(), ModelFormat::Html), script + pixels.toStdString()),
             simulated(rule, 3));
  }

  void aGliderIsDrawnSteppedAndSlowedDown() {
    Browser browser(lifePage());
    VERIFY_CONTAINS(browser.textOf("lead"), "circuit of logic gates");
    QVERIFY(browser.await("player.world.steps > 0"));
    browser.click("clear");
    QCOMPARE(browser.textOf("play"), "Play");
    browser.drag("grid", lifeCell(10, 12), lifeCell(13, 12));
    QCOMPARE(liveCells(browser), "10,12 11,12 12,12 13,12");
    browser.click("grid", lifeCell(11, 10));
    browser.click("grid", lifeCell(12, 11));
    browser.drag("grid", lifeCell(30, 2), lifeCell(60, 50));
    QCOMPARE(liveCells(browser).split(' ').size(), 6 + 49);
    browser.click("undo");
    browser.click("erasing");
    browser.click("grid", lifeCell(13, 12));
    QCOMPARE(liveCells(browser), "11,10 12,11 10,12 11,12 12,12");
    for (int step = 0; step < 4; ++step) browser.click("step");
    QCOMPARE(liveCells(browser), "12,11 13,12 11,13 12,13 13,13");

    browser.click("speed", {0.01, 0.5});
    QCOMPARE(browser.textOf("speedText"), "1 / s");
    QElapsedTimer clock;
    clock.start();
    browser.click("play");
    QVERIFY(browser.await("player.world.steps >= 6"));
    QVERIFY(clock.elapsed() > 1700);
    QCOMPARE(browser.problems(), QStringList());
  }

  void theKeyboardAloneEditsAndSteps() {
    Browser browser(lifePage());
    const auto tabTo = [&](const QString& id) {
      for (int tab = 0; tab < 30 && browser.evaluate("document.activeElement.id") != id; ++tab)
        browser.press(Qt::Key_Tab);
    };
    tabTo("clear");
    browser.press(Qt::Key_Space);
    tabTo("grid");
    for (int cell = 0; cell < 4; ++cell) {
      browser.press(Qt::Key_Right);
      browser.press(Qt::Key_Space);
    }
    QVERIFY(browser.evaluate("element('cursor').checkVisibility()").toBool());
    browser.press(Qt::Key_Z, Qt::ControlModifier);
    QCOMPARE(liveCells(browser), "33,32 34,32 35,32");
    tabTo("step");
    browser.press(Qt::Key_Space);
    QCOMPARE(liveCells(browser), "34,31 34,32 34,33");
    tabTo("grid");
    for (const Qt::Key key : {Qt::Key_Left, Qt::Key_Left, Qt::Key_Up, Qt::Key_Delete}) browser.press(key);
    QCOMPARE(liveCells(browser), "34,32 34,33");
    QCOMPARE(browser.problems(), QStringList());
  }

  void afterBackTheControlsMatchTheState() {
    Browser browser(lifePage());
    for (const char* id : {"size", "start", "speed", "brush"}) {
      browser.evaluate(QString("element('%1').focus()").arg(id));
      browser.press(Qt::Key_Right);
    }
    QCOMPARE(browser.evaluate("player.world.width"), 128);
    browser.click("play");
    browser.leaveAndReturn();
    const QString shown = browser.evaluate("element('size').selectedOptions[0].text").toString();
    QCOMPARE(shown.section(' ', 0, 0).toInt(), browser.evaluate("element('grid').width").toInt());
    QCOMPARE(browser.textOf("brushText").section(' ', 0, 0), browser.evaluate("element('brush').value").toString());
    QCOMPARE(browser.textOf("speedText"), browser.evaluate("`${player.speed} / s`").toString());
    QCOMPARE(browser.textOf("play") == "Pause", browser.evaluate("player.isPlaying").toBool());
    QCOMPARE(browser.problems(), QStringList());
  }

  void aPictureThatOnlyGrowsStartsAgainAndSaysWhy() {
    Browser browser(galleryPage("boat"));
    VERIFY_CONTAINS(browser.textOf("lead"), "not learned to keep it");
    VERIFY_CONTAINS(browser.textOf("lead"), "mended after training");
    browser.evaluate(
        "var most = 0; new MutationObserver(() => most = Math.max(most, player.world.steps))"
        ".observe(element('count'), {childList: true})");
    QVERIFY(browser.await("most === model.steps && player.world.steps < most"));
    browser.click("loop");
    QVERIFY(browser.await("player.world.steps > model.steps"));
    QCOMPARE(browser.problems(), QStringList());
  }

  void aFingerScratchesAPictureAndItHeals() {
    Browser browser(galleryPage("turtle"));
    browser.becomePhone();
    QVERIFY(browser.fitsPhone());
    VERIFY_CONTAINS(browser.textOf("lead"), "watch it heal");
    QVERIFY(!browser.textOf("lead").contains("mended"));
    QVERIFY(browser.await("player.world.steps > model.steps"));
    browser.click("play");
    const QString grown = picture(browser);
    browser.drag("grid", {0.1, 0.2}, {0.7, 0.6});
    QVERIFY(picture(browser) != grown);
    browser.click("play");
    QVERIFY(browser.await(QString("%1.join() === '%2'").arg(pixels, grown)));
    QCOMPARE(browser.problems(), QStringList());
  }
};

KILN_SUITE(AutomatonPageTest);

}  // namespace kiln::test::automaton_page

#include "automaton_page_test.moc"
