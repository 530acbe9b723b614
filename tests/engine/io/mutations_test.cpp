#include "engine/base/numbers.h"
#include "engine/base/random.h"
#include "tests/support/parsers.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

std::string mutated(std::string content, Random& random) {
  const std::array<std::string, 10> pieces{"-1", "0", "\"", "\n", ",", "nan", "1e39", "\xe9", "4294967297", "[]"};
  for (int edits = 1 + random.below(3); edits > 0 && !content.empty(); --edits) {
    const int at = random.below(countOf(content));
    switch (random.below(5)) {
      case 0: content[at] = static_cast<char>(random.bits()); break;
      case 1: content.erase(at, 1 + random.below(8)); break;
      case 2: content.insert(at, pieces.at(random.below(countOf(pieces)))); break;
      case 3: content.insert(at, content.substr(random.below(countOf(content)), 12)); break;
      default: content.resize(at);
    }
  }
  return content;
}

}  // namespace

class MutationsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void damagedFilesAreReadOrRefused_data() {
    QTest::addColumn<int>("index");
    int index = 0;
    for (const Parser& parser : parsers()) QTest::newRow(parser.name.c_str()) << index++;
  }

  void damagedFilesAreReadOrRefused() {
    QFETCH(int, index);
    const Parser parser = parsers()[index];
    const Path folder = scratchFolder();
    Random random(1);
    for (const std::string& example : parser.examples) {
      QVERIFY2(accepts(parser, example, folder), example.c_str());
      for (int round = 0; round < 500; ++round) {
        const std::string content = mutated(example, random);
        const QString other = messageOf<std::exception>([&] { accepts(parser, content, folder); });
        QVERIFY2(other.isEmpty(),
                 qPrintable(other + " on " + QByteArray::fromStdString(content).toPercentEncoding(" ")));
      }
    }
  }
};

KILN_SUITE(MutationsTest);

}  // namespace kiln::test

#include "mutations_test.moc"
