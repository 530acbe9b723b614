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
  call("Page.navigate", {{"url", QUrl::fromLocalFile(page.c_str()).toString(QUrl::FullyEncoded)}});
  if (!await("document.body?.dataset.ready === 'true'")) problems_ << "the page did not become ready";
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

void Browser::click(const QString& id, QPointF at) {
  const QJsonValue box = evaluate(QString("document.getElementById('%1').getBoundingClientRect().toJSON()").arg(id));
  for (const char* type : {"mousePressed", "mouseReleased"}) {
    call("Input.dispatchMouseEvent", {{"type", type},
                                      {"button", "left"},
                                      {"clickCount", 1},
                                      {"x", box["x"].toDouble() + at.x() * box["width"].toDouble()},
                                      {"y", box["y"].toDouble() + at.y() * box["height"].toDouble()}});
  }
}

void Browser::chooseFile(const QString& id, const Path& file) {
  const QJsonValue input = call("Runtime.evaluate", {{"expression", QString("document.getElementById('%1')").arg(id)}})
                               .value("result")["objectId"];
  call("DOM.setFileInputFiles", {{"objectId", input}, {"files", QJsonArray{file.c_str()}}});
}

}  // namespace kiln::test
