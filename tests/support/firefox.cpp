#include <QUrl>

#include "tests/support/browser.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

// `dump` writes to standard output. No name resolves, so that it stays off the network.
constexpr const char* firefoxPreferences = R"(
user_pref("browser.dom.window.dump.enabled", true);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
)";

constexpr const char* firefoxDriver = R"(
(async () => {
  const until = async (holds) => { while (!holds()) await new Promise((go) => setTimeout(go, 20)); };
  await until(() => document.body.dataset.ready || element("failure").textContent);
  const result = await script(until).catch((error) => `${error} ${element("failure").textContent}`);
  dump(`<result>${result}</result>\n`);
})();
)";

}  // namespace

QString resultInFirefox(const Path& page, const std::string& script) {
  const Path profile = scratchFolder();
  replaceFile(profile / "user.js", firefoxPreferences);
  const Path driven = writeScratchFile("driven.html", readFile(page) + "<script>const script = async (until) => {" +
                                                          script + "};" + firefoxDriver + "</script>");
  Process firefox(
      "firefox-esr",
      {"--headless", "--no-remote", "--profile", profile.c_str(), QUrl::fromLocalFile(driven.c_str()).toString()},
      {{"HOME", profile.c_str()}});
  QString out;
  while (!out.contains("</result>") && firefox.process.waitForReadyRead(120'000))
    out += firefox.process.readAllStandardOutput();
  firefox.process.terminate();
  firefox.status();
  if (!out.contains("</result>")) return "Firefox gave no result: " + firefox.errors.right(1000);
  return out.section("<result>", 1).section("</result>", 0, 0);
}

}  // namespace kiln::test
