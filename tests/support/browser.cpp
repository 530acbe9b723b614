#include "tests/support/browser.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QTest>
#include <QUrl>

#include "tests/support/suite.h"

namespace kiln::test {

// Its sandbox cannot start as root, and no name resolves, so that it stays off the network.
Browser::Browser(const Path& page)
    : chromium_("sh", {"-c", "exec chromium \"$@\" 3<&0 4>&1 </dev/null >/dev/null", "sh", "--headless", "--no-sandbox",
                       "--disable-gpu", "--disable-dev-shm-usage", "--disable-background-networking",
                       "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server",
                       "--remote-debugging-pipe", "--window-size=900,900",
                       ("--user-data-dir=" + scratchFolder().string()).c_str()}) {
  const QJsonValue target = call("Target.createTarget", {{"url", "about:blank"}})["targetId"];
  session_ = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}})["sessionId"].toString();
  call("Runtime.enable");
  call("Log.enable");
  visit(page);
  awaitReady();
}

Browser::~Browser() {
  chromium_.process.closeWriteChannel();
  chromium_.process.terminate();
  chromium_.status();
}

QJsonObject Browser::call(const QString& method, const QJsonObject& parameters) {
  QJsonObject request{{"id", ++calls_}, {"method", method}, {"params", parameters}};
  if (!session_.isEmpty()) request["sessionId"] = session_;
  chromium_.process.write(QJsonDocument(request).toJson(QJsonDocument::Compact) + '\0');
  while (true) {
    while (!unread_.contains('\0')) {
      if (!chromium_.process.waitForReadyRead(60'000))
        qFatal("Chromium does not answer: %s", chromium_.process.readAllStandardError().right(1000).data());
      unread_ += chromium_.process.readAllStandardOutput();
    }
    const QByteArray text = unread_.left(unread_.indexOf('\0'));
    unread_.remove(0, text.size() + 1);
    const QJsonObject message = QJsonDocument::fromJson(text).object();
    const QString event = message["method"].toString();
    if (event == "Runtime.exceptionThrown" || event == "Runtime.consoleAPICalled" || event == "Log.entryAdded" ||
        message.contains("error") || message["result"].toObject().contains("exceptionDetails"))
      problems_ << text;
    if (message["id"] == calls_) return message["result"].toObject();
  }
}

QJsonValue Browser::evaluate(const QString& script) {
  return call("Runtime.evaluate", {{"expression", script}, {"returnByValue", true}}).value("result")["value"];
}

bool Browser::await(const QString& script) {
  return QTest::qWaitFor([&] { return evaluate(script).toBool(); }, 30'000);
}

void Browser::visit(const Path& page) {
  call("Page.navigate", {{"url", QUrl::fromLocalFile(page.c_str()).toString(QUrl::FullyEncoded)}});
}

void Browser::awaitReady() {
  if (!await("document.body?.dataset.ready === 'true'")) problems_ << "the page did not become ready";
}

void Browser::leaveAndReturn() {
  visit(writeScratchFile("other.html", "<!doctype html><title>other</title>"));
  if (!await("document.title === 'other'")) problems_ << "the page was not left";
  const QJsonObject history = call("Page.getNavigationHistory");
  call("Page.navigateToHistoryEntry", {{"entryId", history["entries"][history["currentIndex"].toInt() - 1]["id"]}});
  // A question that meets the change of page fails.
  const QStringList before = problems_;
  await("document.title !== 'other' && document.readyState === 'complete'");
  problems_ = before;
  awaitReady();
}

void Browser::becomePhone() {
  isPhone_ = true;
  call("Emulation.setDeviceMetricsOverride",
       {{"width", 390}, {"height", 800}, {"deviceScaleFactor", 1}, {"mobile", true}});
  call("Emulation.setTouchEmulationEnabled", {{"enabled", true}});
}

bool Browser::fitsPhone() {
  return evaluate(R"(document.documentElement.scrollWidth === 390 &&
      [...document.body.querySelectorAll('*')].filter((each) => each.checkVisibility()).every((each) =>
        each.getBoundingClientRect().right <= 390 && parseFloat(getComputedStyle(each).fontSize) >= 13))")
      .toBool();
}

QString Browser::textOf(const QString& id) {
  return evaluate(QString("document.getElementById('%1').innerText").arg(id)).toString();
}

QJsonObject Browser::pointOf(const QString& id, QPointF share) {
  const QString element = QString("document.getElementById('%1')").arg(id);
  evaluate(element + ".scrollIntoView({block: 'nearest'})");
  const QJsonValue box = evaluate(element + ".getBoundingClientRect().toJSON()");
  return {{"x", box["x"].toDouble() + share.x() * box["width"].toDouble()},
          {"y", box["y"].toDouble() + share.y() * box["height"].toDouble()}};
}

void Browser::mouse(const char* type, QJsonObject point) {
  point["type"] = type;
  point["button"] = "left";
  point["clickCount"] = 1;
  call("Input.dispatchMouseEvent", point);
}

void Browser::click(const QString& id, QPointF at) {
  const QJsonObject point = pointOf(id, at);
  mouse("mousePressed", point);
  mouse("mouseReleased", point);
}

void Browser::drag(const QString& id, QPointF from, QPointF to) {
  const QJsonObject first = pointOf(id, from);
  const QJsonObject last = pointOf(id, to);
  if (isPhone_) {
    call("Input.dispatchTouchEvent", {{"type", "touchStart"}, {"touchPoints", QJsonArray{first}}});
    call("Input.dispatchTouchEvent", {{"type", "touchMove"}, {"touchPoints", QJsonArray{last}}});
    call("Input.dispatchTouchEvent", {{"type", "touchEnd"}, {"touchPoints", QJsonArray()}});
    return;
  }
  mouse("mousePressed", first);
  mouse("mouseMoved", last);
  mouse("mouseReleased", last);
}

void Browser::press(Qt::Key key, Qt::KeyboardModifier modifier) {
  static const std::map<Qt::Key, std::pair<QString, int>> namesAndCodes{
      {Qt::Key_Tab, {"Tab", 9}},         {Qt::Key_Space, {" ", 32}},       {Qt::Key_Home, {"Home", 36}},
      {Qt::Key_Left, {"ArrowLeft", 37}}, {Qt::Key_Up, {"ArrowUp", 38}},    {Qt::Key_Right, {"ArrowRight", 39}},
      {Qt::Key_Down, {"ArrowDown", 40}}, {Qt::Key_Delete, {"Delete", 46}}, {Qt::Key_Z, {"z", 90}}};
  const auto& [name, code] = namesAndCodes.at(key);
  const int modifiers = modifier == Qt::ControlModifier ? 2 : 0;
  for (const char* type : {"rawKeyDown", "keyUp"}) {
    call("Input.dispatchKeyEvent",
         {{"type", type}, {"key", name}, {"windowsVirtualKeyCode", code}, {"modifiers", modifiers}});
  }
}

void Browser::paste(const QString& id, const QString& text) {
  click(id);
  evaluate("document.activeElement.select()");
  call("Input.insertText", {{"text", text}});
}

void Browser::chooseFile(const QString& id, const Path& file) {
  const QJsonValue input = call("Runtime.evaluate", {{"expression", QString("document.getElementById('%1')").arg(id)}})
                               .value("result")["objectId"];
  // Chromium refuses to read a path with ".." in it.
  call("DOM.setFileInputFiles", {{"objectId", input}, {"files", QJsonArray{canonical(file).c_str()}}});
}

}  // namespace kiln::test
